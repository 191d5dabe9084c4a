// This set is model-labelled: a model wrote each query and chose the result that a visitor would
// expect first, from the content alone and without seeing the search code. Index `fixtures` beside
// the sample content before running it.
import {
  contributors,
  heading,
  prismicDocument,
  promo,
  textSlice,
} from '../apps/sandbox/sample/fields.ts';

const ids = {
  waking: 'Z-FyfxEAACIAwNl_',
  vesalius: 'Z8hK2BEAACMAv5Fb',
  hooke: 'Z6Nq8hIAACAAh2Ko',
  cajal: '-Xc4jBEAACEAn7Ry',
  rontgen: 'Z3vB7xAAACQAx9Rg',
  pump: 'Z9rT5REAACIAs4Nw',
  nightingale: 'Z_Yd3hEAACAAf8Nt',
  seacole: 'Z7cM1xAAACMAm3Se',
  stethoscope: 'Z5Hs6BIAACEAt1Lc',
  foxglove: 'Z4Lw9hAAACIAd6Fx',
  merian: 'aBJm4REAACQAw5Mr',
  waitingRoom: 'Z2Ae7BAAACMAc4Wr',
  melancholy: 'Z2kR3xAAACAAb8Ml',
  lens: 'Z6nU1xEAACIAu3Ls',
  garden: 'ZgvP6RAAACEAp8Gd',
  lensTour: 'Z9Bv8REAACMAh6Tr',
  lensVisualStory: 'Z9Bx5BEAACAAv2St',
  season: 'Z5pC4hIAACQAs9Sn',
  drawing: 'aAe5kxEAACIAw1Bd',
  choleraWalk: 'aAe7nBEAACEAk5So',
  deathCafe: 'aAe9qREAACMAc2Df',
  kitchen: 'ZxkL3BAAACAAb6Kc',
  smallHours: 'ZyD8vhAAACQAb3Sl',
  recipes: 'ZuQ6yRAAACIAp4Rc',
  visit: 'YvT2cxAAACEAv7Us',
  archives: 'YvT4fBAAACMAa5Rv',
  handling: 'ZfG3sxAAACQAg2Hd',
  tracing: 'ZfG5vBAAACIAg8Fm',
  oralHistoryUnit: 'aFx00REAACIAq7Sr',
  photographyStudio: 'aFx01REAACIAq7Sr',
  wardSounds: 'aFx02REAACIAq7Sr',
  prosthetics: 'aFx03REAACIAq7Sr',
  thanks: 'aFx04REAACIAq7Sr',
  ironLung: 'aFx05REAACIAq7Sr',
  laundry: 'aFx06REAACIAq7Sr',
  feverScattered: 'aFx07REAACIAq7Sr',
  airScattered: 'aFx08REAACIAq7Sr',
  barts: 'aFx09REAACIAq7Sr',
  midwife: 'aFx10REAACIAq7Sr',
  vertigo: 'aFx11REAACIAq7Sr',
  vaccineQueue: 'aFx12REAACIAq7Sr',
};

// Newer than the whole sample, so that a tie broken by date goes to the distractor.
const published = '2025-08-01T09:00:00Z';

interface Story {
  title: string;
  caption: string;
  text: string;
  by?: string[];
}

function article(id: string, uid: string, { title, caption, text, by = [] }: Story) {
  const data = {
    title: heading(title),
    contributors: contributors(...by),
    promo: promo(caption),
    body: [textSlice(text)],
  };
  return prismicDocument({ id, type: 'articles', uid, published, data });
}

export const fixtures = [
  prismicDocument({ id: ids.oralHistoryUnit, type: 'people', data: { name: 'Oral history unit' } }),
  prismicDocument({
    id: ids.photographyStudio,
    type: 'organisations',
    data: { name: heading('Photography studio') },
  }),
  article(ids.wardSounds, 'night-on-the-ward', {
    title: 'Night on the ward',
    caption: 'What a hospital sounds like after dark.',
    by: [ids.oralHistoryUnit],
    text: `Trolleys rattle, monitors chime and somebody is always looking for a pen. Former
      patients remember the noises that kept them company.`,
  }),
  article(ids.prosthetics, 'a-leg-to-stand-on', {
    title: 'A leg to stand on',
    caption: 'Artificial limbs in wood, leather and tin.',
    by: [ids.photographyStudio],
    text: `Each socket was shaped for one wearer. The scuffs and repairs show how they walked and
      worked.`,
  }),
  // Names other pages’ titles and contributors in passing.
  article(ids.thanks, 'a-year-behind-the-scenes', {
    title: 'A year behind the scenes',
    caption: 'Some of the work that visitors never see.',
    text: `The oral history unit lent us microphones and the photography studio lent us lamps. We
      repainted the waiting room, weeded the physic garden and ordered more cups for the
      death café.`,
  }),
  article(ids.ironLung, 'breathing-by-machine', {
    title: 'Breathing by machine',
    caption: 'Living with polio in the 1950s.',
    text: `A patient in an iron lung saw the ward through a mirror fixed above their face. Some
      stayed for a fortnight and others for decades, learning to speak in time with the
      bellows.`,
  }),
  // The next three scatter the words of phrases that other pages hold whole.
  article(ids.laundry, 'the-hospital-laundry', {
    title: 'The hospital laundry',
    caption: 'Hot and heavy work in the basement.',
    text: `Each iron weighed as much as a baby, and the iron stoves never went out. Steam and lint
      brought lung complaints, and a weak lung could end a working life.`,
  }),
  article(ids.feverScattered, 'colours-of-illness', {
    title: 'Colours of illness',
    caption: 'Reading the skin for signs.',
    text: `Yellow eyes pointed to the liver and yellow nails to tobacco. A flush meant fever,
      though a fever could also leave the face grey.`,
  }),
  article(ids.airScattered, 'a-week-by-the-sea', {
    title: 'A week by the sea',
    caption: 'Convalescent homes and their rules.',
    text: `The food was bad and the beds were bad, but guests came for the air. Windows stayed open
      to let the air through, and nobody was allowed to feel buried in blankets or less
      than alive.`,
  }),
  // Editors type straight apostrophes too; the sample has only curly ones.
  article(ids.barts, 'st-bartholomews-great-stair', {
    title: "St Bartholomew's great stair",
    caption: 'Two enormous paintings, given to a hospital for nothing.',
    text: `William Hogarth painted the Pool of Bethesda and the Good Samaritan for the staircase in
      the 1730s. Doctors still try to diagnose the figures.`,
  }),
  article(ids.midwife, 'the-midwifes-bag', {
    title: 'The midwife’s bag',
    caption: 'Everything needed for a birth at home.',
    text: `Scissors, scales and a spare apron travelled from house to house. Older children were
      told that the baby came in it too.`,
  }),
  article(ids.vertigo, 'a-spinning-world', {
    title: 'A spinning world',
    caption: 'The long search for the cause of vertigo.',
    text: `In 1861 Prosper Ménière argued that attacks of dizziness could begin in the inner ear,
      and not in the brain.`,
  }),
  // The only listed page on a subject that a delisted page matches better.
  article(ids.vaccineQueue, 'rolling-up-our-sleeves', {
    title: 'Rolling up our sleeves',
    caption: 'Queuing for a jab, then and now.',
    text: `Church halls and school gyms have all served as clinics. The smallpox vaccine left a
      round scar that a whole generation can still point to.`,
  }),
];

const byKind: Record<string, [query: string, expected: string][]> = {
  title: [
    ['Waking the dead', ids.waking],
    ['the broad street pump', ids.pump],
    ['The waiting room', ids.waitingRoom],
    ['the physic garden', ids.garden],
    ['Under the Lens', ids.lens],
    ['visit us', ids.visit],
    ['HANDLING RARE BOOKS', ids.handling],
    ['Kitchen Physic: Four centuries of home remedies', ids.kitchen],
    ['under the lens visual story', ids.lensVisualStory],
  ],
  'part title': [
    ['foxglove', ids.foxglove],
    ['broad street', ids.pump],
    ['botanical drawing', ids.drawing],
    ['history of sleeplessness', ids.smallHours],
    ['seeing inside', ids.season],
    ['cholera map', ids.choleraWalk],
    ['melancholy', ids.melancholy],
    ['under the lens audio tour', ids.lensTour],
  ],
  contributor: [
    ['Oral history unit', ids.wardSounds],
    ['photography studio', ids.prosthetics],
    ['oral history', ids.wardSounds],
    ['illustration workshop melancholy', ids.melancholy],
    ['garden volunteers foxglove', ids.foxglove],
  ],
  'name in text': [
    ['Vesalius', ids.vesalius],
    ['john snow', ids.pump],
    ['Florence Nightingale', ids.nightingale],
    ['mary shelley', ids.waking],
    ['Samuel Pepys', ids.hooke],
    ['william withering', ids.foxglove],
    ['golgi', ids.cajal],
    ['hogarth', ids.barts],
  ],
  phrase: [
    ['iron lung', ids.ironLung],
    ['yellow fever', ids.seacole],
    ['bad air', ids.pump],
    ['buried alive', ids.waking],
    ['"iron lung"', ids.ironLung],
    ['lady with the lamp', ids.nightingale],
    ['opening times', ids.visit],
    ['smallpox vaccine', ids.vaccineQueue],
  ],
  accent: [
    ['Röntgen', ids.rontgen],
    ['rontgen', ids.rontgen],
    ['Ramón y Cajal', ids.cajal],
    ['ramon y cajal', ids.cajal],
    ['Laënnec', ids.stethoscope],
    ['laennec', ids.stethoscope],
    ['death café', ids.deathCafe],
    ['death cafe', ids.deathCafe],
    ['meniere', ids.vertigo],
  ],
  ending: [
    ['stethoscopes', ids.stethoscope],
    ['foxgloves', ids.foxglove],
    ['caterpillar', ids.merian],
    ['defibrillator', ids.waking],
    ['wake the dead', ids.waking],
    ['trace nurses in family', ids.tracing],
    ['transcribing recipes', ids.recipes],
    ['home remedy', ids.kitchen],
    ['archive and manuscript', ids.archives],
  ],
  apostrophe: [
    ["Hooke's small worlds", ids.hooke],
    ['Hooke’s small worlds', ids.hooke],
    ['hookes small worlds', ids.hooke],
    ["nightingale's rose", ids.nightingale],
    ['nightingales rose', ids.nightingale],
    ['St Bartholomew’s', ids.barts],
    ['st bartholomews', ids.barts],
    ["midwife's bag", ids.midwife],
    ['midwifes bag', ids.midwife],
  ],
  id: [
    ['Z-FyfxEAACIAwNl_', ids.waking],
    ['-Xc4jBEAACEAn7Ry', ids.cajal],
    ['Z_Yd3hEAACAAf8Nt', ids.nightingale],
  ],
  uid: [
    ['waking-the-dead', ids.waking],
    ['under-the-lens', ids.lens],
    ['rontgens-new-kind-of-light', ids.rontgen],
    ['the-small-hours', ids.smallHours],
  ],
};

export const queries = Object.entries(byKind).flatMap(([kind, pairs]) =>
  pairs.map(([query, expected]) => ({ kind, query, expected })),
);
