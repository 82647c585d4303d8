/** Follows a table's cells to tell how many columns spanning cells take up, so that rows can line up. */
export class Grid {
  /** For each column, the last row that a cell from above reaches. */
  private readonly takenUntil: number[] = [];
  private row = 0;
  private column = 0;

  nextRow(): void {
    this.row++;
    this.column = 0;
  }

  /** Places a cell, and gives the number of columns to skip before it. */
  place({ colSpan, rowSpan }: HTMLTableCellElement): number {
    const from = this.column;
    while ((this.takenUntil[this.column] ?? 0) >= this.row) this.column++;
    const skipped = this.column - from;
    if (colSpan > 1 || rowSpan > 1) {
      for (let at = 0; at < Math.min(colSpan, WIDEST_SPAN); at++) {
        this.takenUntil[this.column + at] = this.row + rowSpan - 1;
      }
    }
    this.column++;
    return skipped;
  }
}

const WIDEST_SPAN = 30;
