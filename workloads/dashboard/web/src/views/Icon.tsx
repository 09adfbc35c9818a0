import { iconNamed } from "./icons";

export function Icon({ name }: { name: string }) {
  const Drawn = iconNamed(name);
  return <Drawn />;
}
