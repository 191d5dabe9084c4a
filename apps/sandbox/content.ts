import { randomBytes } from 'node:crypto';
import type { PrismicDocument } from '../../libs/prismic/document.ts';
import type { CatalogueWork } from '../../libs/presets/wellcome/work.ts';

/** A visible Work, one that was merged into another, or one that was deleted. */
export type SandboxWork =
  | (CatalogueWork & { identifiers?: { value: string }[] })
  | { id: string; redirectTo: string }
  | { id: string; deleted: true };

export interface SampleContent {
  documents: PrismicDocument[];
  works: SandboxWork[];
}

export type Snapshot = ReadonlyMap<string, PrismicDocument>;

/** A saved but unpublished version of a document, and the ref of the session that previews it. */
export interface Draft {
  ref: string;
  /** What Prismic's live preview would use in place of `ref`. */
  opaqueRef: string;
  document: PrismicDocument;
}

export const PREVIEW_REF_PREFIX = 'https://sandbox.prismic.io/previews/';

const REFS_KEPT = 50;

/** What the sandbox serves. As in Prismic, each publish makes a new ref and old refs stay as they were. */
export class Content {
  readonly works = new Map<string, SandboxWork>();
  /** By document id. */
  readonly drafts = new Map<string, Draft>();
  readonly #snapshots = new Map<string, Snapshot>();
  readonly #expiredRefs = new Set<string>();
  readonly #workBySourceIdentifier = new Map<string, string>();
  masterRef = '';

  /** Adds documents with the dates they have, and Works. */
  load({ documents, works }: SampleContent): void {
    this.#commit((next) => documents.forEach((document) => next.set(document.id, document)));
    works.forEach((work) => this.setWork(work));
  }

  /** The published documents. */
  get documents(): Snapshot {
    return this.#snapshots.get(this.masterRef) ?? new Map();
  }

  at(ref: string): Snapshot | 'expired' | undefined {
    if (this.#expiredRefs.has(ref)) return 'expired';
    const draft = this.draftAt(ref)?.document;
    return draft ? new Map(this.documents).set(draft.id, draft) : this.#snapshots.get(ref);
  }

  draftAt(ref: string): Draft | undefined {
    return this.drafts.values().find((draft) => draft.ref === ref || draft.opaqueRef === ref);
  }

  /** Returns the preview ref, which lasts until the document is published or unpublished. */
  saveDraft(
    document: PrismicDocument,
    token = `${randomId()}:${randomId()}?websitePreviewId=${randomId()}`,
  ): string {
    const ref = this.drafts.get(document.id)?.ref ?? PREVIEW_REF_PREFIX + token;
    const opaqueRef =
      this.drafts.get(document.id)?.opaqueRef ?? `m-${this.masterRef}:p-${randomId()}`;
    const published = this.documents.get(document.id);
    const dates = {
      first_publication_date: published?.first_publication_date ?? null,
      last_publication_date: published?.last_publication_date ?? null,
    } as Partial<PrismicDocument>;
    this.drafts.set(document.id, { ref, opaqueRef, document: { ...document, ...dates } });
    return ref;
  }

  discardDraft(id: string): void {
    const draft = this.drafts.get(id);
    if (draft) this.#expiredRefs.add(draft.ref);
    this.drafts.delete(id);
  }

  /** Publishes now. Like Prismic's, the dates count whole seconds. */
  publish(...documents: PrismicDocument[]): void {
    const now = toPrismicTimestamp(Date.now());
    this.#commit((next) => {
      for (const document of documents) {
        this.discardDraft(document.id);
        next.set(document.id, {
          ...document,
          first_publication_date:
            document.first_publication_date ?? next.get(document.id)?.first_publication_date ?? now,
          last_publication_date: now,
        });
      }
    });
  }

  unpublish(...ids: string[]): void {
    ids.forEach((id) => this.discardDraft(id));
    this.#commit((next) => ids.forEach((id) => next.delete(id)));
  }

  setWork(work: SandboxWork): void {
    this.works.set(work.id, work);
    for (const { value } of ('identifiers' in work && work.identifiers) || []) {
      this.#workBySourceIdentifier.set(value.toLowerCase(), work.id);
    }
  }

  worksWithSourceIdentifier(values: Iterable<string>): string[] {
    return [...values].flatMap((value) => this.#workBySourceIdentifier.get(value) ?? []);
  }

  /** Expires all but the newest `keep` refs. */
  expireRefs(keep = 1): void {
    for (const ref of [...this.#snapshots.keys()].slice(0, -keep)) {
      this.#snapshots.delete(ref);
      this.#expiredRefs.add(ref);
    }
  }

  #commit(change: (next: Map<string, PrismicDocument>) => void): void {
    const next = new Map(this.documents);
    change(next);
    this.masterRef = randomId();
    this.#snapshots.set(this.masterRef, next);
    this.expireRefs(REFS_KEPT);
  }
}

function randomId(): string {
  return randomBytes(12).toString('base64url');
}

export function toPrismicTimestamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, '+0000');
}

export function isVisible(work: SandboxWork | undefined): work is CatalogueWork {
  return work !== undefined && !('redirectTo' in work) && !('deleted' in work);
}
