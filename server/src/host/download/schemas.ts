// Brings the remote schemas that a chart's values.schema.json refers to, as helm does for each install.
import { chartInFiles } from '../../deploy/helm/chart/contents';
import { isSchemaAddress } from '../../deploy/helm/store';
import { lackingSchemasOf } from '../../deploy/helm/values/schema';
import { withoutCredentials } from '../../deploy/sources/addresses';
import { messageOf } from '../../text/wording';
import { parseJson } from '../../util/json';
import { remoteSchemasFile } from '../cache/downloads';
import { DiskChartStore } from '../helm/chart-store';
import { decode } from '../files/encoding';
import { withoutSecretsOf } from './addresses';
import { get, succeeded } from './http';
import { LARGEST, record, tooLarge, type Job } from './job';

const MAX_SCHEMAS = 100;

/** Gives the first failure. The chart is of use all the same. */
export async function downloadSchemas(job: Job, archive: string): Promise<string | undefined> {
  const files = new DiskChartStore([]).read(archive) ?? [];
  const schemas = new Map([...files].filter(([name]) => isSchemaAddress(name)));
  const tried = new Set<string>();
  const untried = () => {
    const chart = chartInFiles(archive, new Map([...files, ...schemas]));
    return (chart ? lackingSchemasOf(chart) : []).filter((address) => !tried.has(address));
  };
  let bytes = 0;
  let failure: string | undefined;
  for (let open = untried(); open.length > 0; open = untried())
    for (const address of open) {
      try {
        if (tried.add(address).size > MAX_SCHEMAS) throw new Error(`the chart refers to more than ${MAX_SCHEMAS}`);
        if (bytes > LARGEST.file) throw tooLarge('the sum of its schemas', LARGEST.file);
        const { body } = succeeded(await get(job, new URL(address)));
        bytes += body.length;
        schemas.set(address, asJson(decode(body)));
      } catch (error) {
        const reason = withoutSecretsOf(address, messageOf(job.signal.aborted ? job.signal.reason : error));
        failure ??= `${withoutCredentials(address)}: ${reason}`;
      }
    }
  if (schemas.size > 0) record(job, remoteSchemasFile(archive), Object.fromEntries(schemas));
  return failure;
}

function asJson(text: string): string {
  const schema = parseJson(text);
  if (schema === undefined) throw new Error('the reply is no JSON');
  return JSON.stringify(schema);
}
