/** Editors' text must not move the cursor or recolour a terminal. */
export function toPrintable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

export function printUrls(
  apiUrl: string,
  demoUrl: string | undefined,
  hasBuiltInSample: boolean,
): void {
  const all = `${apiUrl}/content/v0/all`;
  const urls = {
    'Demo site': demoUrl && `${demoUrl}/`,
    'A page with previews': hasBuiltInSample && `${all}/Z-FyfxEAACIAwNl_`,
    'Pages about a Work': hasBuiltInSample && `${all}?linkedWork=a2239muq`,
    Search: hasBuiltInSample && `${all}?query=anatomy`,
    'All pages': all,
    'API docs': `${apiUrl}/content/v0/docs`,
    Admin: `${apiUrl}/admin`,
  };
  for (const [label, url] of Object.entries(urls)) {
    if (url) console.log(`${label.padEnd(22)}${url}`);
  }
}

/** Only for secrets that were made up just now. */
export function printSecrets(secrets: Record<string, string> = {}): void {
  const lines = Object.entries(secrets).map(([name, value]) => `  ${name}=${value}`);
  if (lines.length === 0) return;
  const heading =
    'Made up for this run. /admin takes ADMIN_TOKEN as its password, with any user name.';
  console.log(['', heading, ...lines].join('\n'));
}
