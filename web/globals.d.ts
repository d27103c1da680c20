/* The chart libraries are loaded before the modules, as plain scripts. */
declare const vega: any;
declare const vegaLite: { compile(spec: object, options: object): { spec: any } };
