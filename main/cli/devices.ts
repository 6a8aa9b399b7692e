import type { Command } from 'commander';
import { factsOf } from '../../common/device-facts.js';
import type { DeviceInfo, ImageFormat } from '../../common/device.js';
import { unwrap } from '../../common/findings/failure.js';
import type { Respond } from './answer.js';
import { columns } from './text-table.js';

function formatRows(label: string, formats: ImageFormat[]): string[][] {
  const orders = [...new Set(formats.map(({ order }) => order))];
  const typesOf = (order: string) => formats.filter((format) => format.order === order).map(({ type }) => type);
  return orders.map((order, i) => ['', i ? '' : label, `${order}: ${typesOf(order).join(' ')}`]);
}

function showDevice(device: DeviceInfo, isDefault: boolean, withFormats: boolean): string {
  const { read, write } = device.imageFormats;
  const formats = withFormats ? [...formatRows('To read', read), ...formatRows('To write', write)] : [];
  const rows = [...factsOf(device).map((fact) => ['', ...fact]), ...formats];
  return `${device.index}: ${device.name} (${device.type}${isDefault ? ', the default' : ''})\n${columns(rows)}`;
}

export function addDevices(program: Command, respond: Respond): void {
  program
    .command('devices')
    .description('list every OpenCL device with its limits')
    .option('--formats', 'list the image formats too')
    .action(({ formats = false }: { formats?: boolean }) =>
      respond(async (engine) => {
        const { devices, preferred } = unwrap(await engine.devices());
        const text = devices.map((device) => showDevice(device, device.index === preferred, formats)).join('\n');
        return { findings: [], text, details: { devices, preferred } };
      }),
    );
}
