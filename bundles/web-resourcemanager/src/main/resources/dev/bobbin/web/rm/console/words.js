// Figures as people read them.
const NUMBER = new Intl.NumberFormat(undefined, {maximumFractionDigits: 2});
const TIME = new Intl.DateTimeFormat(undefined, {dateStyle: 'medium', timeStyle: 'medium'});
/** @type {Record<string, string>} */
const NAMES = {'memory-mb': 'memory', 'yarn.io/gpu': 'GPUs', 'yarn.io/fpga': 'FPGAs'};

export const GPU = 'yarn.io/gpu';
const GPU_MILLI = 'bobbin/gpu-milli';

/** @param {number} value */
export const number = value => NUMBER.format(value);

/** @param {number} fraction */
export const percent = fraction => `${Math.round(100 * (fraction || 0))}%`;

/** @param {number} millis */
export const time = millis => (millis ? TIME.format(millis) : '');

/** @param {string} type */
export const typeName = type => (Object.hasOwn(NAMES, type) ? NAMES[type] : type);

/** @param {string} name */
export const partitionName = name => name || '(default)';

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${number(count / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

/** @type {(type: string, value: number) => string} */
export const amount = (type, value) => (type === 'memory-mb' && value > 0 ? bytes(value * 2 ** 20) : number(value ?? 0));

/** @type {(count: number, one: string, several?: string) => string} */
export const counted = (count, one, several = `${one}s`) => `${number(count)} ${count === 1 ? one : several}`;

/**
 * With shared GPUs as fractions among the whole ones. In thousandths, the cluster counts both.
 * @type {(amounts: Record<string, number>, perGpu?: number) => Record<string, number>}
 */
export function withFractions({[GPU_MILLI]: thousandths, ...whole}, perGpu = 1000) {
  return thousandths ? {...whole, [GPU]: Math.max(whole[GPU] ?? 0, thousandths / perGpu)} : whole;
}

/** @param {Record<string, number>} amounts */
export function resources(amounts) {
  /** @type {(type: string, value: number) => string} */
  const name = (type, value) => (value === 1 ? typeName(type).replace(/^(vcore|GPU|FPGA)s$/, '$1') : typeName(type));
  return Object.entries(withFractions(amounts))
    .filter(([, value]) => value > 0)
    .map(([type, value]) => amount(type, value) + (type === 'memory-mb' ? '' : ` ${name(type, value)}`))
    .join(', ') || '–';
}
