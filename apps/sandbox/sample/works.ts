import { mapValues } from 'es-toolkit';
import type { SandboxWork } from '../content.ts';
import { workUrl } from './fields.ts';
import { imageUrl } from './images.ts';
import type { Motif } from './motifs.ts';

interface Entry {
  id: string;
  title: string;
  by?: string;
  date?: string;
  plate?: [Motif, string];
  workType?: keyof typeof WORK_TYPE_IDS;
  type?: 'Collection';
}

const WORK_TYPE_IDS = { Books: 'a', Pictures: 'k', 'Archives and manuscripts': 'h' };

// The printed books are real. Their ids are made up, except Wolter's, which is the RFC's example.
const ENTRIES = {
  wolter: {
    id: 'a2239muq',
    title: 'Ueber den Krebs der Nasenhöhle ... / vorgelegt von Hermann Wolter.',
    by: 'Wolter, Hermann (Wilhelm Victor Hermann), 1868-',
    date: '1900',
    plate: ['title', 'krebs-der-nasenhoehle'],
  },
  winslow: {
    id: 'w7ns3gdh',
    title: 'The uncertainty of the signs of death',
    by: 'Winslow, Jacques-Bénigne, 1669-1760',
    date: '1746',
    plate: ['title', 'the-signs-of-death'],
  },
  galvani: {
    id: 'g4vn7xtc',
    title: 'De viribus electricitatis in motu musculari commentarius',
    by: 'Galvani, Luigi, 1737-1798',
    date: '1791',
    plate: ['neurons', 'galvani'],
  },
  aldini: {
    id: 'd9nq2ker',
    title: 'An account of the late improvements in galvanism',
    by: 'Aldini, Giovanni, 1762-1834',
    date: '1803',
    plate: ['waves', 'galvanism'],
  },
  frankenstein: {
    id: 'f8rk5nzs',
    title: 'Frankenstein; or, The modern Prometheus',
    by: 'Shelley, Mary Wollstonecraft, 1797-1851',
    date: '1831',
    plate: ['rings', 'prometheus'],
  },
  fabrica: {
    id: 'v3sb6fca',
    title: 'De humani corporis fabrica libri septem',
    by: 'Vesalius, Andreas, 1514-1564',
    date: '1543',
    plate: ['title', 'de-humani-corporis-fabrica'],
  },
  harvey: {
    id: 'h6rv2mcd',
    title: 'Exercitatio anatomica de motu cordis et sanguinis in animalibus',
    by: 'Harvey, William, 1578-1657',
    date: '1628',
    plate: ['rings', 'de-motu-cordis'],
  },
  micrographia: {
    id: 'm5cg8hkp',
    title: 'Micrographia, or, Some physiological descriptions of minute bodies',
    by: 'Hooke, Robert, 1635-1703',
    date: '1665',
    plate: ['cells', 'micrographia'],
  },
  nursing: {
    id: 'n2ts9wrg',
    title: 'Notes on nursing: what it is, and what it is not',
    by: 'Nightingale, Florence, 1820-1910',
    date: '1860',
    plate: ['title', 'notes-on-nursing'],
  },
  army: {
    id: 'r8sy4dgm',
    title:
      'Notes on matters affecting the health, efficiency, and hospital administration of the British Army',
    by: 'Nightingale, Florence, 1820-1910',
    date: '1858',
    plate: ['rose', 'mortality'],
  },
  seacole: {
    id: 's7cw3mvd',
    title: 'Wonderful adventures of Mrs. Seacole in many lands',
    by: 'Seacole, Mary, 1805-1881',
    date: '1857',
    plate: ['title', 'wonderful-adventures'],
  },
  snow: {
    id: 'b5dp8szn',
    title: 'On the mode of communication of cholera',
    by: 'Snow, John, 1813-1858',
    date: '1855',
    plate: ['streets', 'broad-street'],
  },
  cajal: {
    id: 'c9jt4xry',
    title: 'Textura del sistema nervioso del hombre y de los vertebrados',
    by: 'Ramón y Cajal, Santiago, 1852-1934',
    date: '1899-1904',
    plate: ['neurons', 'textura'],
  },
  rontgen: {
    id: 'x2ry7wcn',
    title: 'Ueber eine neue Art von Strahlen',
    by: 'Röntgen, Wilhelm Conrad, 1845-1923',
    date: '1895',
    plate: ['title', 'neue-art-von-strahlen'],
  },
  merian: {
    id: 'e6mr3sua',
    title: 'Metamorphosis insectorum Surinamensium',
    by: 'Merian, Maria Sibylla, 1647-1717',
    date: '1705',
    plate: ['moth', 'metamorphosis'],
  },
  laennec: {
    id: 't4nc9eau',
    title: 'De l’auscultation médiate',
    by: 'Laennec, René Théophile Hyacinthe, 1781-1826',
    date: '1819',
    plate: ['waves', 'auscultation'],
  },
  blackwell: {
    id: 'k3bw8hcr',
    title: 'A curious herbal',
    by: 'Blackwell, Elizabeth, 1707-1758',
    date: '1737-1739',
    plate: ['sprig', 'curious-herbal'],
  },
  culpeper: {
    id: 'p9cu5pyn',
    title: 'The English physitian',
    by: 'Culpeper, Nicholas, 1616-1654',
    date: '1652',
    plate: ['title', 'the-english-physitian'],
  },
  withering: {
    id: 'y7fx2gvw',
    title: 'An account of the foxglove, and some of its medical uses',
    by: 'Withering, William, 1741-1799',
    date: '1785',
    plate: ['sprig', 'foxglove'],
  },
  jenner: {
    id: 'j8nr6vqe',
    title: 'An inquiry into the causes and effects of the variolae vaccinae',
    by: 'Jenner, Edward, 1749-1823',
    date: '1798',
    plate: ['cells', 'variolae'],
  },
  burton: {
    id: 'u5bt3mzy',
    title: 'The anatomy of melancholy',
    by: 'Burton, Robert, 1577-1640',
    date: '1621',
    plate: ['title', 'the-anatomy-of-melancholy'],
  },
  cork: {
    id: 'q2ck7sfx',
    title: 'Cork seen through a microscope. Engraving.',
    date: '1665',
    plate: ['cells', 'cork'],
    workType: 'Pictures',
  },
  recipes: {
    id: 'z4rc8pbk',
    title: 'Household book of medical and culinary recipes, in several hands',
    workType: 'Archives and manuscripts',
  },
  nursingPapers: {
    id: 'a6dn5rsp',
    title: 'District nursing casebooks and letters',
    date: '1890-1948',
    workType: 'Archives and manuscripts',
    type: 'Collection',
  },
} satisfies Record<string, Entry>;

export const WORK_IDS = {
  ...mapValues(ENTRIES, ({ id }) => id),
  merged: 'mrgd2345',
  deleted: 'dltd2345',
};

export const WORK_URLS = mapValues(WORK_IDS, (id) => workUrl(id));

export function sampleWorks(origin: string): SandboxWork[] {
  return [
    ...Object.values<Entry>(ENTRIES).map((entry) => toWork(entry, origin)),
    { id: WORK_IDS.merged, redirectTo: WORK_IDS.galvani },
    { id: WORK_IDS.deleted, deleted: true },
  ];
}

function toWork({ id, title, by, date, plate, workType = 'Books', type }: Entry, origin: string) {
  const dates = [{ label: date, type: 'Period' }];
  const agent = { label: by, type: 'Person' };
  return {
    id,
    title,
    type: type ?? 'Work',
    workType: { id: WORK_TYPE_IDS[workType], label: workType, type: 'Format' },
    contributors: by ? [{ agent, roles: [], primary: true, type: 'Contributor' }] : [],
    production: date
      ? [{ label: date, places: [], agents: [], dates, type: 'ProductionEvent' }]
      : [],
    availabilities: [
      plate
        ? { id: 'online', label: 'Online', type: 'Availability' }
        : { id: 'closed-stores', label: 'Closed stores', type: 'Availability' },
    ],
    ...(plate && {
      thumbnail: {
        url: imageUrl(origin, ...plate, 'portrait'),
        locationType: { id: 'thumbnail-image', label: 'Thumbnail image', type: 'LocationType' },
        accessConditions: [],
        type: 'DigitalLocation',
      },
    }),
  };
}
