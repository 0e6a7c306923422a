// Figures as people read them.
const NUMBER = new Intl.NumberFormat(undefined, {maximumFractionDigits: 2});
const TIME = new Intl.DateTimeFormat(undefined, {dateStyle: 'medium', timeStyle: 'medium'});
const NAMES = {'memory-mb': 'memory', 'yarn.io/gpu': 'GPUs', 'yarn.io/fpga': 'FPGAs'};

export const GPU_MILLI = 'bobbin/gpu-milli';

export const number = value => NUMBER.format(value);
export const percent = fraction => `${Math.round(100 * (fraction || 0))}%`;
export const time = millis => (millis ? TIME.format(millis) : '');
export const typeName = type => (Object.hasOwn(NAMES, type) ? NAMES[type] : type);
export const partitionName = name => name || '(default)';

export function bytes(count) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${number(count / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

export const amount = (type, value) => (type === 'memory-mb' && value > 0 ? bytes(value * 2 ** 20) : number(value ?? 0));

export function resources(amounts) {
  const {[GPU_MILLI]: thousandths, ...whole} = amounts;
  const name = (type, value) => (value === 1 ? typeName(type).replace(/^(vcore|GPU|FPGA)s$/, '$1') : typeName(type));
  return Object.entries(thousandths ? {...whole, 'yarn.io/gpu': thousandths / 1000} : whole)
    .filter(([, value]) => value > 0)
    .map(([type, value]) => amount(type, value) + (type === 'memory-mb' ? '' : ` ${name(type, value)}`))
    .join(', ') || '–';
}
