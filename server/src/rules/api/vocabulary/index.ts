export * from './addresses';
export * from './collections';
export * from './conditions';
export * from './constraint';
export * from './judge';
export * from './names';
export * from './reading';
export * from './values';
