import {
  documentLink,
  heading,
  prismicDocument,
  rows,
  timestamp,
} from '#apps/sandbox/sample/fields';
import { createArticle } from '../support/content.js';

export { documentLink, rows };

export const createTitledDocument = (type, id, title, data) =>
  prismicDocument({ id, type, data: { title: heading(title), ...data } });

export const createEventTime = (start, end, more) => ({
  startDateTime: start ? timestamp(start) : null,
  endDateTime: end ? timestamp(end) : null,
  ...more,
});

export const createEvent = (id, data, more) =>
  createArticle(id, { type: 'events', title: id, data, ...more });

export function createExhibition(id, start, end, data) {
  const { startDateTime, endDateTime } = createEventTime(start, end);
  const dates = { start: startDateTime, end: endDateTime };
  return createArticle(id, { type: 'exhibitions', title: id, data: { ...dates, ...data } });
}

export const createHours = (opens, closes) => [
  createEventTime(`2022-01-23T${opens}Z`, closes && `2022-01-23T${closes}Z`),
];

export const createVenue = (id, title, data) =>
  prismicDocument({ id, type: 'collection-venue', data: { title, ...data } });

/** Reads the routes under /content/v0. */
export function createReader(site) {
  const get = async (path) => (await site.request(`/content/v0/${path}`)).body;
  return { get, ids: async (path) => (await get(path)).results.map(({ id }) => id) };
}
