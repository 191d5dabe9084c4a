import { hostname } from 'node:os';
import { extname, join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { html } from 'ghtml';
import { SETTING_NAMES } from '../../../libs/config/settings.ts';

const CLI_PATH = join(import.meta.dirname, `../../cli/main${extname(import.meta.filename)}`);

/** The page shows the values of these settings. Any other may hold a credential, so is only named. */
const PUBLIC_SETTINGS = ['DATA_DIR', 'INDEX_NAME', 'PRISMIC_REPOSITORY', 'WORK_LINK_HOSTS'];

function quoteForShell(text: string): string {
  return /^[\w./,:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Builds a command line for the server's working directory. `content-api` may not be on the PATH. */
function toCommandLine(commandArguments: string): string {
  const { sample } = parseArgs({ options: { sample: { type: 'string' } }, strict: false }).values;
  const sampleOption = typeof sample === 'string' ? ` --sample ${quoteForShell(sample)}` : '';
  return `node ${quoteForShell(relative('.', CLI_PATH))} ${commandArguments}${sampleOption}`;
}

/** Renders `message`, in which commands are between backticks, with runnable command lines. */
export function renderMessage(message: string): string {
  let hasCommand = false;
  const parts = message.split(/`([^`]+)`/).map((part, index) => {
    if (index % 2 === 0) return html`${part}`;
    const commandArguments = /^content-api (.+)/.exec(part)?.[1];
    hasCommand ||= Boolean(commandArguments);
    return html`<code>${commandArguments ? toCommandLine(commandArguments) : part}</code>`;
  });
  return parts.join('') + (hasCommand ? ' <a href="#commands">Where to run it</a>' : '');
}

export function renderCommandHelp(): string {
  const names = SETTING_NAMES.filter((name) => process.env[name]);
  const lines = [
    `cd ${quoteForShell(process.cwd())}`,
    ...names
      .filter((name) => PUBLIC_SETTINGS.includes(name))
      .map((name) => `export ${name}=${quoteForShell(process.env[name] ?? '')}`),
    toCommandLine('status'),
  ];
  const otherNames = names.filter((name) => !PUBLIC_SETTINGS.includes(name));
  return html`<p>
      Run commands on <bdi>${hostname()}</bdi>, in the server’s directory and with its settings.
      With other settings, a command acts on another index or on the sample content. For example:
    </p>
    <pre><code>${lines.join('\n')}</code></pre>
    !${otherNames.length > 0 ? html`<p>First export the server’s values of ${otherNames.join(', ')}.</p>` : ''}`;
}
