import type { PrismicDocument } from '../../libs/prismic/document.ts';
import type { Content, SandboxWork } from './content.ts';

/** The Content API that the sandbox's webhooks go to and that its demo site calls. */
export interface ApiTarget {
  url: string;
  adminToken?: string;
  prismicWebhookSecret?: string;
}

/** What became of a change's webhook. The change stands either way. */
export type Delivery = { delivered: true } | { delivered: false; reason: string };

/** Changes content and sends the webhook that the real service would. */
export interface Editor {
  publish(document: PrismicDocument): Promise<Delivery>;
  unpublish(id: string): Promise<Delivery>;
  setWork(work: SandboxWork): Promise<Delivery>;
}

export function createEditor(content: Content, api: ApiTarget): Editor {
  async function send(path: string, body: object, token?: string): Promise<Delivery> {
    try {
      const response = await fetch(`${api.url}${path}`, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          ...(token && { authorization: `Bearer ${token}` }),
        },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(5000),
      });
      const { description } = (await response.json()) as { description?: string };
      if (response.ok) return { delivered: true };
      return { delivered: false, reason: `The API answered ${response.status}. ${description}` };
    } catch {
      return { delivered: false, reason: `No Content API answers at ${api.url}.` };
    }
  }

  const sendDocumentWebhook = (id: string) =>
    send('/webhooks/prismic', {
      type: 'api-update',
      domain: 'sandbox',
      secret: api.prismicWebhookSecret ?? null,
      masterRef: content.masterRef,
      documents: [id],
    });

  return {
    publish(document) {
      content.publish(document);
      return sendDocumentWebhook(document.id);
    },
    unpublish(id) {
      content.unpublish(id);
      return sendDocumentWebhook(id);
    },
    setWork(work) {
      content.setWork(work);
      return send('/webhooks/works', { ids: [work.id] }, api.adminToken);
    },
  };
}
