/** `original(channel(1))`: one channel of a picture, or another stain of the same part of it. `original(all)`: every one. */
import type { PictureBinding } from '../bindings/binding.js';
import { evaluateSize, numberOf, type Scope } from '../bindings/evaluate.js';
import { fail } from '../findings/failure.js';
import type { PictureSource } from './plan.js';

function withAllChannels(source: PictureSource): PictureSource {
  const { ref, shape, channelCount: channels } = source;
  if (ref.kind === 'earlier' || !channels) return source;
  return { ...source, ref: { ...ref, channel: 'all' }, shape: { ...shape, channels } };
}

export function channelOf(source: PictureSource, binding: PictureBinding, scope: Scope): PictureSource {
  if (!binding.channel) return binding.all ? withAllChannels(source) : source;
  const channel = numberOf(evaluateSize(binding.channel, scope, 'The number of the channel', 0));
  const { stains, ...shape } = source.shape;
  const { ref, channelCount } = source;
  if (ref.kind !== 'earlier' && channel < (channelCount ?? 0))
    return { ...source, ref: { ...ref, channel }, channel: 0, shape: { ...shape, channels: 1 } };
  if (channel < shape.channels && source.made?.dimensions !== 1)
    return { ...source, channel, shape: { ...shape, channels: 1 } };
  const count =
    source.made?.dimensions === 1 ? 'none, as it is a table' : `${channelCount ?? shape.channels}, which count from 0`;
  return fail('binding-value', {
    message: `There is no channel ${channel}: the picture has ${count}.`,
    fix: source.made
      ? `An earlier result holds only what its pass made. For the file's, write original(channel(${channel})).`
      : 'Name a channel that it has.',
  });
}
