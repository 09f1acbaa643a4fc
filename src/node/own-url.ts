import { pathToFileURL } from 'node:url';

/** That of the file which holds this code. A program's CommonJS bundle has no `import.meta`. */
export const OWN_URL: string = import.meta.url ?? pathToFileURL(__filename).href;
