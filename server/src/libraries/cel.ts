export * from '@bufbuild/cel';
