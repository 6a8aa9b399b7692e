import { Cpu, Gpu } from 'lucide-react';
import { bridge } from '../model/bridge.js';
import { setState } from '../model/store.js';
import { Banner } from '../ui/Banner.js';
import { CommandItem, Menu, MenuItem, MenuSeparator } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';

export async function findDevices(): Promise<void> {
  const found = await bridge.devices();
  setState(
    found.ok ? { devices: found.value.devices, device: found.value.preferred } : { deviceFindings: found.findings },
  );
}

export function DeviceMenu({ label = 'Device' }: { label?: string }) {
  const devices = useWorkbench((state) => state.devices);
  const chosen = useWorkbench((state) => devices.find(({ index }) => index === state.device));
  const face = <span className="ellipsis">{chosen?.name ?? 'No device'}</span>;
  return (
    <Menu label={label} emblem={chosen?.type === 'gpu' ? Gpu : Cpu} face={face}>
      {devices.map(({ index, name, type, platform }) => (
        <MenuItem
          key={index}
          checked={index === chosen?.index}
          hint={`${type.toUpperCase()} · ${platform.name}`}
          onSelect={() => setState({ device: index, wantedDevice: { name } })}
        >
          {name}
        </MenuItem>
      ))}
      {devices.length > 0 && <MenuSeparator />}
      <CommandItem command="run.devices" />
    </Menu>
  );
}

export function MissingDeviceBanner() {
  const wanted = useWorkbench((state) => state.wantedDevice);
  return (
    wanted?.missing && (
      <Banner alert text={`This machine has no device “${wanted.name}”. In its place:`}>
        <DeviceMenu label="Another device" />
        <button onClick={() => setState({ wantedDevice: { name: wanted.name } })}>Dismiss</button>
      </Banner>
    )
  );
}
