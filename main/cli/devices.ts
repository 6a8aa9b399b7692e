import type { Command } from 'commander';
import { showBytes, showSizes } from '../../common/sizes.js';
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
  const { limits, imageFormats } = device;
  const images = `up to ${limits.imageWidth}×${limits.imageHeight} and ${limits.image3dWidth}×${limits.image3dHeight}×${limits.image3dDepth}, in ${imageFormats.read.length} formats`;
  const rows = [
    ['', 'platform', `${device.platform.name}, driver ${device.driverVersion}`],
    [
      '',
      'language',
      `${device.languageVersion}, ${device.extensions.includes('cl_khr_fp64') ? 'with' : 'without'} double`,
    ],
    ['', 'compute', `${limits.computeUnits} units at ${limits.clockMHz} MHz`],
    ['', 'work-group', `${limits.workGroupSize} work-items, within ${showSizes(limits.workItemSizes)}`],
    ['', 'global memory', `${showBytes(limits.globalMemoryBytes)}, ${showBytes(limits.allocationBytes)} in one piece`],
    ['', 'local memory', showBytes(limits.localMemoryBytes)],
    ['', 'constant memory', `${showBytes(limits.constantMemoryBytes)}, ${limits.constantArguments} arguments`],
    ['', 'images', limits.imageWidth ? images : 'none'],
    ...(withFormats
      ? [...formatRows('to read', imageFormats.read), ...formatRows('to write', imageFormats.write)]
      : []),
  ];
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
