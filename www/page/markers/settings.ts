/** The Markers tab's remembered choices. */
import { Stored } from "../stored.js";

export const FAMILIES = {
  apriltag_36h11: "AprilTag 36h11",
  apriltag_36h10: "AprilTag 36h10",
  apriltag_25h9: "AprilTag 25h9",
  apriltag_16h5: "AprilTag 16h5",
  aruco_4x4: "ArUco 4×4",
  aruco_5x5: "ArUco 5×5",
  aruco_6x6: "ArUco 6×6",
  aruco_7x7: "ArUco 7×7",
  aruco_original: "ArUco original",
  aruco_mip_36h12: "ArUco MIP 36h12",
};
export const SIZE_MM = { min: 1, max: 5000, initial: 50 };

export interface Settings {
  /** Empty for all families. */
  family: string;
  sizeMm: number;
}

export function nameOf(family: string): string {
  return FAMILIES[family as keyof typeof FAMILIES] ?? family;
}

function parse(data: unknown): Settings {
  const { family, sizeMm } = data as Settings;
  const isFamily = family === "" || Object.hasOwn(FAMILIES, family);
  if (!isFamily || typeof sizeMm !== "number" || sizeMm < SIZE_MM.min || sizeMm > SIZE_MM.max) {
    throw new TypeError("These are not marker settings.");
  }
  return { family, sizeMm };
}

export function storedSettings(warn: (message: string) => void): Stored<Settings> {
  return new Stored("markers", { version: 1, empty: { family: "", sizeMm: SIZE_MM.initial }, parse }, warn);
}
