// @peculiar/x509 throws on load without this polyfill.
import 'reflect-metadata';

export * from '@peculiar/x509';
