import { Tabs } from 'radix-ui';
import { factsOf } from '../../common/device-facts.js';
import type { DeviceInfo, ImageFormat } from '../../common/device.js';
import { getState } from '../model/store.js';
import { showDialog } from '../ui/Dialog.js';
import { Facts } from '../ui/Facts.js';
import './devices.css';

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
          <Facts facts={[...factsOf(each), ['Extensions', each.extensions.join(' ')]]} />
          {each.limits.imageWidth > 0 && <ImageFormats {...each.imageFormats} />}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

export const showDeviceDetails = () => showDialog('Devices', () => <DeviceDetails />);
