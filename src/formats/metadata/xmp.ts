// Takes properties out of an XMP packet, and leaves the rest of its text as it is. A file chooses its own prefixes, so
// properties are known by their local names.

const LOCATION =
  /^gps|location|locality|country|coordinates|(latitude|longt?itude|altitude)$|^(city|state|provincestate|worldregion|coverage)$/i;
/** A picture from before the edits, pointers to parts of the old file, and its size and density. */
const STALE =
  /^(Thumbnails|Directory|HasExtendedXMP|(MotionPhoto|MicroVideo)\w*|ICCProfile|Image(Width|Length)|Pixel[XY]Dimension|[XY]Resolution|ResolutionUnit)$/;
const GAIN_MAP = /^(hdrgm|HDRGainMap):/;

const TAG = /<(\/?)([\w.:-]+)(?![\w.:-])(?:"[^"<]*"|'[^'<]*'|[^'"<>])*>/g;
const ATTRIBUTE = /\s([\w.:-]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

export interface XmpEdit {
  readonly keepsLocation: boolean;
  /** The old one goes, where a new one is given. */
  readonly copyright?: string;
  readonly artist?: string;
}

export function editXmp(packet: string, { keepsLocation, copyright, artist }: XmpEdit): string {
  const replaced = [
    ...(copyright === undefined ? [] : ['rights', 'Copyright']),
    ...(artist === undefined ? [] : ['creator', 'Artist']),
  ];
  const upright = packet.replace(/(tiff:Orientation(?:\s*=\s*["']|>)\s*)\d/g, '$11');
  return without(upright, (name) => {
    const local = name.slice(name.indexOf(':') + 1);
    if (name.startsWith('xmlns:')) return false;
    return (
      GAIN_MAP.test(name) || STALE.test(local) || replaced.includes(local) || (!keepsLocation && LOCATION.test(local))
    );
  });
}

function without(packet: string, isUnwanted: (name: string) => boolean): string {
  let [kept, from, depth] = ['', 0, 0];
  for (const { 0: tag, 1: closes, 2: name, index } of packet.matchAll(TAG)) {
    if (depth === 0) kept += packet.slice(from, index);
    from = index + tag.length;
    if (depth > 0 || (!closes && isUnwanted(name))) depth += closes ? -1 : tag.endsWith('/>') ? 0 : 1;
    else kept += tag.replace(ATTRIBUTE, (attribute, key) => (isUnwanted(key) ? '' : attribute));
  }
  return depth === 0 ? kept + packet.slice(from) : kept;
}
