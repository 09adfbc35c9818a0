/** A disk in memory, behind the calls of Node's fs module through which Go reaches files. */

const FLAGS = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
const FOLDER = 0o040000;
const FILE = 0o100000;
const PERMISSIONS = 0o7777;

let lastInode = 0;

class Entry {
  readonly inode = ++lastInode;
  readonly children = new Map<string, Entry>();
  content = new Uint8Array();
  changedMs = Date.now();

  constructor(public mode: number) {}

  get isFolder(): boolean {
    return (this.mode & FOLDER) !== 0;
  }

  resize(size: number): void {
    const content = new Uint8Array(size);
    content.set(this.content.subarray(0, size));
    this.content = content;
    // Nova tells a changed manifest by its time, so two writes must never share one.
    this.changedMs = Math.max(Date.now(), this.changedMs + 1);
  }

  permit(mode: number): void {
    this.mode = (this.mode & ~PERMISSIONS) | (mode & PERMISSIONS);
  }

  stat() {
    const { inode: ino, mode, changedMs, isFolder } = this;
    const unused = { dev: 1, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 4096, blocks: 0 };
    const times = { atimeMs: changedMs, mtimeMs: changedMs, ctimeMs: changedMs };
    return { ino, mode, size: this.content.length, isDirectory: () => isFolder, ...times, ...unused };
  }
}

function refuse(code: string): never {
  throw Object.assign(new Error(code), { code });
}

/** `print` gets what goes to standard output and standard error. */
export function newDisk(print: (text: Uint8Array) => void) {
  const root = new Entry(FOLDER | 0o755);
  root.children.set("tmp", new Entry(FOLDER | 0o777));
  const opened = new Map<number, { entry: Entry; at: number; appends: boolean }>();
  let lastDescriptor = 2;

  const steps = (path: string) => path.split("/").filter((step) => step !== "" && step !== ".");
  const walk = (names: string[]) => names.reduce((at, name) => at.children.get(name) ?? refuse("ENOENT"), root);
  const find = (path: string) => walk(steps(path));
  const file = (descriptor: number) => opened.get(descriptor) ?? refuse("EBADF");

  function place(path: string): [siblings: Map<string, Entry>, name: string] {
    const names = steps(path);
    const name = names.pop() ?? refuse("EEXIST");
    const folder = walk(names);
    return folder.isFolder ? [folder.children, name] : refuse("ENOTDIR");
  }

  function create(path: string, mode: number, exclusive: boolean): void {
    const [siblings, name] = place(path);
    if (!siblings.has(name)) siblings.set(name, new Entry(mode));
    else if (exclusive) refuse("EEXIST");
  }

  function remove(path: string, asFolder: boolean): void {
    const entry = find(path);
    if (entry.isFolder !== asFolder) refuse(asFolder ? "ENOTDIR" : "EISDIR");
    if (entry.children.size > 0) refuse("ENOTEMPTY");
    const [siblings, name] = place(path);
    siblings.delete(name);
  }

  const calls = {
    open(path: string, flags: number, mode: number): number {
      if (flags & FLAGS.O_CREAT) create(path, FILE | mode, (flags & FLAGS.O_EXCL) !== 0);
      const entry = find(path);
      if (flags & FLAGS.O_DIRECTORY && !entry.isFolder) refuse("ENOTDIR");
      if (flags & FLAGS.O_TRUNC) entry.resize(0);
      opened.set(++lastDescriptor, { entry, at: 0, appends: (flags & FLAGS.O_APPEND) !== 0 });
      return lastDescriptor;
    },
    read(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: number | null): number {
      const open = file(descriptor);
      const from = position ?? open.at;
      const data = open.entry.content.subarray(from, from + length);
      buffer.set(data, offset);
      open.at = from + data.length;
      return data.length;
    },
    write(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: number | null): number {
      const data = buffer.subarray(offset, offset + length);
      if (descriptor <= 2) {
        print(data);
        return length;
      }
      const open = file(descriptor);
      const from = open.appends ? open.entry.content.length : (position ?? open.at);
      open.at = from + length;
      open.entry.resize(Math.max(open.entry.content.length, open.at));
      open.entry.content.set(data, from);
      return length;
    },
    rename(from: string, to: string): void {
      const entry = find(from);
      const [[sources, oldName], [targets, newName]] = [place(from), place(to)];
      sources.delete(oldName);
      targets.set(newName, entry);
    },
    close: (descriptor: number) => opened.delete(descriptor),
    mkdir: (path: string, mode: number) => create(path, FOLDER | mode, true),
    readdir: (path: string) => [...find(path).children.keys()],
    unlink: (path: string) => remove(path, false),
    rmdir: (path: string) => remove(path, true),
    stat: (path: string) => find(path).stat(),
    lstat: (path: string) => find(path).stat(),
    fstat: (descriptor: number) => file(descriptor).entry.stat(),
    chmod: (path: string, mode: number) => find(path).permit(mode),
    fchmod: (descriptor: number, mode: number) => file(descriptor).entry.permit(mode),
    ftruncate: (descriptor: number, size: number) => file(descriptor).entry.resize(size),
    fsync: () => undefined,
  };

  return {
    ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withCallback(call)])),
    constants: FLAGS,
    // The runtime prints a panic through this.
    writeSync: (_: number, text: Uint8Array) => print(text),
  };
}

type Callback = (error: unknown, result?: unknown) => void;

function withCallback(call: (...values: never[]) => unknown) {
  return (...values: unknown[]) => {
    const done = values.pop() as Callback;
    let result: unknown;
    try {
      result = call(...(values as never[]));
    } catch (error) {
      return done(error);
    }
    done(null, result);
  };
}
