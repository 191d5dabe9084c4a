import type { FastifyInstance, FastifyReply } from 'fastify';
import { toErrorBody } from '../../libs/http/error-body.ts';
import type { CatalogueWork } from '../../libs/presets/wellcome/work.ts';
import { applyConditions, Conditions } from './conditions.ts';
import { isVisible, type Content, type SandboxWork } from './content.ts';

const INCLUDES = (
  'identifiers items holdings subjects genres contributors production languages notes ' +
  'formerFrequency designation images parts partOf precededBy succeededBy'
).split(' ');

/** The real API acts on these, so ignoring one would give a wrong answer. */
const NOT_IMITATED =
  /^(query|aggregations|sort(Order)?|workType|type|languages|availabilities|(genres|subjects|contributors|partOf|items|production)(\..+)?)$/;

type Query = Partial<Record<'include' | 'identifiers' | 'page' | 'pageSize', string>>;

export class CatalogueConditions extends Conditions {
  /** Served in place of the current Work, as a CDN that lags does. */
  staleWork?: (id: string) => SandboxWork | undefined;
}

export function serveCatalogue(
  app: FastifyInstance,
  content: Content,
  conditions: CatalogueConditions,
): void {
  const find = (id: string) => conditions.staleWork?.(id) ?? content.works.get(id);
  const includesOf = ({ include }: Query) => (include ? String(include).split(',') : []);
  const refuse = (reply: FastifyReply, status: number, description: string) =>
    reply.code(status).send(toErrorBody(status, description));

  applyConditions(app, conditions);

  app.addHook('preHandler', async (request, reply) => {
    if (request.url.length > 2048) return refuse(reply, 414, 'The URL is too long.');
    const unknown = includesOf(request.query as Query).find((name) => !INCLUDES.includes(name));
    if (unknown !== undefined) return refuse(reply, 400, `include: '${unknown}' is not valid.`);
  });

  app.get<{ Params: { id: string }; Querystring: Query }>(
    '/catalogue/v2/works/:id',
    async ({ params: { id }, query, url }, reply) => {
      const work = find(id);
      if (!work) return refuse(reply, 404, `Work not found for identifier ${id}`);
      if ('deleted' in work) return refuse(reply, 410, 'This work has been deleted');
      if (isVisible(work)) return render(work, includesOf(query));
      return reply.redirect(url.replace(`/works/${id}`, `/works/${work.redirectTo}`), 302);
    },
  );

  app.get<{ Querystring: Query }>('/catalogue/v2/works', async (request, reply) => {
    const { query } = request;
    const unrun = Object.keys(query).find((name) => NOT_IMITATED.test(name));
    if (unrun) return refuse(reply, 400, `${unrun}: the sandbox filters by identifiers only.`);
    const page = Number(query.page ?? 1);
    const pageSize = Number(query.pageSize ?? 10);
    if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > 100) {
      return refuse(reply, 400, 'pageSize: must be between 1 and 100.');
    }
    if (!Number.isInteger(page) || page < 1 || page * pageSize > 10_000) {
      return refuse(reply, 400, 'page: must be 1 or more, and within the first 10000 works.');
    }

    const requested = new Set(valuesIn(String(query.identifiers ?? '').toLowerCase()));
    const ids = query.identifiers
      ? new Set([...requested, ...content.worksWithSourceIdentifier(requested)])
      : content.works.keys();
    const found = [...ids].sort().map(find).filter(isVisible);

    const totalPages = Math.ceil(found.length / pageSize);
    const linkTo = (target: number) => {
      const url = new URL(request.url, `http://${request.host}`);
      url.searchParams.set('page', String(target));
      return target >= 1 && target <= totalPages ? url.href : undefined;
    };
    return {
      type: 'ResultList',
      pageSize,
      totalPages,
      totalResults: found.length,
      results: found
        .slice((page - 1) * pageSize, page * pageSize)
        .map((work) => render(work, includesOf(query))),
      prevPage: linkTo(page - 1),
      nextPage: linkTo(page + 1),
    };
  });

  app.get('/catalogue/v2/*', async (_request, reply) =>
    refuse(reply, 404, 'The sandbox serves /works and /works/{id} only.'),
  );
}

/** Commas separate values, except inside double quotes, where a backslash escapes. */
function valuesIn(list: string): string[] {
  return [...list.matchAll(/"((?:\\.|[^"\\])*)"|[^,]+/g)].map(
    ([value, quoted]) => quoted?.replace(/\\(.)/g, '$1') ?? value,
  );
}

function render(work: CatalogueWork, includes: string[]): object {
  return {
    alternativeTitles: [],
    availabilities: [],
    type: 'Work',
    ...Object.fromEntries(includes.map((name) => [name, []])),
    ...Object.fromEntries(
      Object.entries(work).filter(([name]) => includes.includes(name) || !INCLUDES.includes(name)),
    ),
  };
}
