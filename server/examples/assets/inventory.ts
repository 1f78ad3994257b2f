/** Turns users.csv and devices.csv into checked, indexed records. */
import { NameIndex } from "./names.ts";
import { faultAt, readSheet, type SheetFile } from "../../../system/sheet.ts";

export interface User {
  user_id: string;
  name: string;
  department: string;
}

export interface Device {
  device_id: string;
  model: string;
  type?: string;
  user_id?: string;
  details?: Record<string, string>;
}

export interface Inventory {
  user(id: string): User | undefined;
  usersNamed(name: string): readonly User[];
  device(id: string): Device | undefined;
  devicesOf(user: User): Device[];
}

/** Records by id. Letter case does not matter, so `u1` and `U1` may not both be there. */
class RecordsById<Item> {
  readonly #lines = new Map<string, number>();
  readonly #byLine: Item[] = [];

  constructor(readonly path: string, readonly column: string) {}

  add(id: string, item: Item, line: number): void {
    if (!id) {
      const hint = `Give the row a ${this.column}, or delete it.`;
      throw faultAt(this.path, line, `the row has no ${this.column}.`, hint);
    }
    const first = this.#lines.getOrInsert(id.toUpperCase(), line);
    if (first !== line) {
      const cause = `duplicate ${this.column} "${id}", first used on line ${first}.`;
      throw faultAt(
        this.path,
        line,
        cause,
        `Give each row its own ${this.column}, whatever the letter case.`,
      );
    }
    this.#byLine[line] = item;
  }

  get(id: string): Item | undefined {
    return this.#byLine[this.#lines.get(id.trim().toUpperCase()) ?? 0];
  }
}

const USER_COLUMNS = ["user_id", "name", "department"];
const DEVICE_COLUMNS = ["device_id", "model", "user_id"];

/** What is left of an id that a spreadsheet took for a number: 7 of 007 and of 7.0. */
const asNumber = (id: string): string => /^0*(\d+)(?:[.,]0+)?$/.exec(id)?.[1] ?? "";

export function readInventory(usersFile: SheetFile, devicesFile: SheetFile): Inventory {
  const users = new RecordsById<{ user: User; devices?: Device[] }>(usersFile.path, "user_id");
  const names = new NameIndex<User>();
  const idsByNumber = new Map<string, string>();
  const userSheet = readSheet(usersFile, USER_COLUMNS);
  const userIndexes = USER_COLUMNS.map((name) => userSheet.columns.indexOf(name));
  userSheet.forEachRow((cells, line) => {
    const [user_id = "", name = "", department = ""] = userIndexes.map((index) => cells[index]);
    const user = { user_id, name, department };
    users.add(user_id, { user }, line);
    names.add(user);
    const number = asNumber(user_id);
    if (number) idsByNumber.getOrInsert(number, user_id);
  });

  const devices = new RecordsById<Device>(devicesFile.path, "device_id");
  const { columns, forEachRow } = readSheet(devicesFile, DEVICE_COLUMNS);
  const known = [...DEVICE_COLUMNS, "type"];
  const indexes = known.map((name) => columns.indexOf(name));
  const others = [...columns.entries()].filter(([, name]) => name && !known.includes(name));
  forEachRow((cells, line) => {
    const [device_id = "", model = "", userId = "", type] = indexes.map((index) => cells[index]);
    const holder = users.get(userId);
    const lookalike = !holder && idsByNumber.get(asNumber(userId));
    if (lookalike) {
      const cause = `user_id "${userId}" is written "${lookalike}" in ${usersFile.path}.`;
      const hint = "Format the column as text, so that the spreadsheet keeps ids as they are.";
      throw faultAt(devicesFile.path, line, cause, hint);
    }
    const device: Device = { device_id, model };
    if (type) device.type = type;
    if (userId) device.user_id = holder?.user.user_id ?? userId;
    for (const [index, name] of others) {
      if (cells[index]) (device.details ??= {})[name] = cells[index];
    }
    devices.add(device_id, device, line);
    if (holder?.devices) holder.devices.push(device);
    else if (holder) holder.devices = [device];
  });

  return {
    user: (id) => users.get(id)?.user,
    usersNamed: (name) => names.find(name),
    device: (id) => devices.get(id),
    devicesOf: (user) => users.get(user.user_id)?.devices ?? [],
  };
}
