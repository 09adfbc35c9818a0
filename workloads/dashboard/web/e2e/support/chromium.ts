import { execSync } from "node:child_process";

export const launchOptions = {
  executablePath: process.env.NOVA_CHROMIUM || execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-quic"],
};
