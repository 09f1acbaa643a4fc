import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const NAMING_VARIABLES = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES', 'VK_ADD_DRIVER_FILES'];

function listed(variable: string): string[] {
  return process.env[variable]?.split(delimiter).filter(Boolean) ?? [];
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Whether the environment names a driver that exists. */
export function hasNamedDriver(): boolean {
  return NAMING_VARIABLES.flatMap(listed).some((path) => existsSync(path));
}

/** Whether Linux's Vulkan loader would find a driver's manifest. */
export function hasVulkanDriver(): boolean {
  if (hasNamedDriver()) return true;
  if (process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES) return false;
  const roots = [
    ...['XDG_CONFIG_HOME', 'XDG_CONFIG_DIRS', 'XDG_DATA_HOME', 'XDG_DATA_DIRS'].flatMap(listed),
    ...['.config', '.local/share'].map((folder) => join(homedir(), folder)),
    ...['/etc/xdg', '/etc', '/usr/local/etc', '/usr/local/share', '/usr/share', '/run/opengl-driver/share'],
  ];
  return roots.some((root) => filesIn(join(root, 'vulkan/icd.d')).some((name) => name.endsWith('.json')));
}

/** Whether Linux has a device file for a graphics card: NVIDIA's, WSL's, Mali's, or any render node. */
export function hasGpuDevice(): boolean {
  const named = ['/dev/nvidiactl', '/dev/dxg', '/dev/mali0'].some((path) => existsSync(path));
  return named || filesIn('/dev/dri').some((name) => name.startsWith('renderD'));
}
