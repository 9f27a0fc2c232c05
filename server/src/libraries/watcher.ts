export { default as Watchpack } from 'watchpack';
