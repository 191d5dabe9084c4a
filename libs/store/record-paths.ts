/** Where a record holds a collection's display, and the flag that puts it in that collection's lists. */
export function getRecordPaths(collection: string): { display: string[]; isListed: string[] } {
  return collection === 'all'
    ? { display: ['display'], isListed: ['query', 'listed'] }
    : { display: ['displays', collection], isListed: ['query', 'lists', collection, 'isListed'] };
}
