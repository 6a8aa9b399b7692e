import { Fragment } from 'react';

export const Facts = ({ facts, className }: { facts: [name: string, value: string][]; className?: string }) => (
  <dl className={className}>
    {facts.map(([name, value], at) => (
      <Fragment key={at}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </Fragment>
    ))}
  </dl>
);
