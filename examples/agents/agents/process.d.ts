/** As much of Node's as the agents use. */
declare const process: { env: Record<string, string | undefined>; exitCode: number };
