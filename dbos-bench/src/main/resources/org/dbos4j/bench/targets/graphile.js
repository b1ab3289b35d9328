// The Graphile Worker adapter. It implements the commands of WorkerMain.java.
const { createInterface } = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { Logger, makeWorkerUtils, run } = require("graphile-worker");

const BATCH_SIZE = 5000;
const STORING_CONNECTIONS = 2;
const STALL_TIMEOUT_SECONDS = 60;

const options = {
  noHandleSignals: true,
  logger: new Logger(() => (level, message) => level === "error" && console.error(message)),
  preset: {
    worker: {
      connectionString: process.env.BENCH_URL.replace(/^jdbc:/, ""),
      schema: process.argv[2],
      concurrentJobs: 24,
      maxPoolSize: 25,
      localQueue: { size: 500 },
      completeJobBatchDelay: 0,
      failJobBatchDelay: 0,
    },
  },
};

let utils, runner, executedCount, untimedCount, clockStart, latencies;

const now = () => Number(process.hrtime.bigint()) / 1e9;

const taskList = {
  nothing() {
    if (executedCount++ === untimedCount) clockStart = now();
  },
  ping({ sent }) {
    latencies.push(1000 * (now() - sent));
  },
};

async function awaitCount(progress, expectedCount) {
  for (let lastCount = -1, lastProgressTime; progress() < expectedCount; await sleep(2)) {
    if (progress() > lastCount) [lastCount, lastProgressTime] = [progress(), now()];
    if (now() - lastProgressTime > STALL_TIMEOUT_SECONDS)
      throw new Error(`Stalled at ${lastCount} of ${expectedCount}`);
  }
}

const commands = {
  async open() {
    [runner, executedCount, latencies] = [undefined, 0, []];
    utils = await makeWorkerUtils({ ...options });
    await utils.migrate();
  },
  connect: () => commands.open(),
  async store(count) {
    let remainingCount = count;
    const storeBatches = async () => {
      while (remainingCount > 0) {
        const size = Math.min(remainingCount, BATCH_SIZE);
        remainingCount -= size;
        await utils.addJobs(Array(size).fill({ identifier: "nothing", payload: {} }));
      }
    };
    await Promise.all(Array.from({ length: STORING_CONNECTIONS }, storeBatches));
  },
  async "start-workers"() {
    runner = await run({ ...options, taskList, parsedCronItems: [] });
  },
  async drain(skipCount, timedCount) {
    untimedCount = skipCount;
    await commands["start-workers"]();
    await awaitCount(() => executedCount, skipCount + timedCount);
    return now() - clockStart;
  },
  async ping(count, minPauseMillis) {
    for (let i = 0; i < count; i++) {
      if (minPauseMillis > 0) await sleep(minPauseMillis * (1 + Math.random()));
      await utils.addJob("ping", { sent: now() });
    }
  },
  async "median-latency"(count) {
    await awaitCount(() => latencies.length, count);
    const sorted = latencies.splice(0).sort((a, b) => a - b);
    return (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2;
  },
  "executed-count": () => executedCount,
  async close() {
    await runner?.stop();
    await utils.release();
  },
};

(async () => {
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, ...numbers] = line.split(" ");
    const start = now();
    const response = await commands[command](...numbers.map(Number));
    console.log(`= ${response ?? now() - start}`);
  }
  process.exit(0);
})();
