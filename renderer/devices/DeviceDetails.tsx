import { Tabs } from 'radix-ui';
import type { DeviceInfo, ImageFormat } from '../../common/device.js';
import { showBytes } from '../../common/sizes.js';
import { getState } from '../model/store.js';
import { showDialog } from '../ui/Dialog.js';
import { Facts } from '../ui/Facts.js';
import './devices.css';

const factsOf = ({ limits, platform, ...device }: DeviceInfo) => ({
  Kind: `${device.type.toUpperCase()}, by ${device.vendor}`,
  Platform: `${platform.name}, ${platform.version}`,
  Version: device.version,
  Driver: device.driverVersion,
  Language: device.languageVersion,
  'Compute units': `${limits.computeUnits} at ${limits.clockMHz} MHz`,
  'Global memory': `${showBytes(limits.globalMemoryBytes)}${device.unifiedMemory ? ', shared with the computer' : ''}`,
  'Largest buffer': showBytes(limits.allocationBytes),
  'Local memory': showBytes(limits.localMemoryBytes),
  'Constant memory': `${showBytes(limits.constantMemoryBytes)}, in up to ${limits.constantArguments} arguments`,
  'Arguments by value': showBytes(limits.parameterBytes),
  'Work-group': `${limits.workGroupSize} work-items, within ${limits.workItemSizes.join(' × ')}`,
  'Largest image': limits.imageWidth ? `${limits.imageWidth} × ${limits.imageHeight}` : 'It has no images.',
  Extensions: device.extensions.join(' '),
});

function ImageFormats({ read, write }: DeviceInfo['imageFormats']) {
  const distinct = (key: keyof ImageFormat) => [...new Set([...read, ...write].map((format) => format[key]))];
  const access = (order: string, type: string) => {
    const within = (formats: ImageFormat[]) => formats.some((each) => each.order === order && each.type === type);
    return `${within(read) ? 'r' : ''}${within(write) ? 'w' : ''}`;
  };
  const orders = distinct('order');
  return (
    <table className="image-formats">
      <caption>Image formats that a kernel can read (r) and write (w)</caption>
      <tbody>
        <tr>
          <td />
          {orders.map((order) => (
            <th key={order}>{order}</th>
          ))}
        </tr>
        {distinct('type').map((type) => (
          <tr key={type}>
            <th scope="row">{type}</th>
            {orders.map((order) => (
              <td key={order}>{access(order, type)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function DeviceDetails() {
  const { devices, device } = getState();
  return (
    <Tabs.Root className="device-details" defaultValue={String(device)}>
      <Tabs.List aria-label="Devices">
        {devices.map(({ index, name }) => (
          <Tabs.Trigger key={index} value={String(index)}>
            <span className="ellipsis">{name}</span>
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {devices.map((each) => (
        <Tabs.Content key={each.index} value={String(each.index)}>
          <Facts facts={Object.entries(factsOf(each))} />
          {each.limits.imageWidth > 0 && <ImageFormats {...each.imageFormats} />}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

export const showDeviceDetails = () => showDialog('Devices', () => <DeviceDetails />);
