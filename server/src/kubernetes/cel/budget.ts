/** The steps that the rules of one object may take together. */
export class Budget {
  private left = 1_000_000;

  spend(steps: number): void {
    if ((this.left -= steps) < 0) throw new Error("it costs more than Kubeproof's limit");
  }
}
