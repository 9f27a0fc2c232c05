/** Lists the hosts, asks the user, and downloads the workspace's charts and remote bases. Only if it is trusted. */
export const DOWNLOAD = 'kubeproof/download';
