// Modules that bring no types of their own.

/** Built from web/workbook. */
declare module "workbook-reader" {
  export default function start(callbacks: {
    onSheet: (path: string, csv: Uint8Array) => void;
    onFailure: (message: string) => void;
  }): Promise<{
    FS: { mkdirTree: (path: string) => void; writeFile: (path: string, bytes: Uint8Array) => void };
    callMain: (args: string[]) => number;
  }>;
}

declare module "svgcanvas" {
  export const Context: new (size: {
    width: number;
    height: number;
  }) => CanvasRenderingContext2D & { getSvg: () => SVGSVGElement };
}
