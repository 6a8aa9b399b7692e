import type { Command } from 'commander';
import { joinTables } from '../engine/batch/join.js';
import type { Respond } from './answer.js';
import { each } from './option-values.js';

export function addJoin(program: Command, respond: Respond): void {
  program
    .command('join')
    .description("join the tables of a batch's shards by column name, in the inputs' order")
    .argument('<tables...>', 'the CSV files that the shards gathered')
    .requiredOption('-o, --output <file>', 'the CSV file for them all')
    .option('-i, --input <path>', 'an input as the batch was given it (default: the order of a folder)', each(String))
    .action((tables: string[], { output, input }: { output: string; input?: string[] }) =>
      respond(async () => {
        const { findings, ...joined } = await joinTables(tables, output, input);
        return { findings, text: `${joined.rows} rows of ${joined.files} files → ${output}\n`, details: { joined } };
      }),
    );
}
