// One small plot over time, whose caption shows the values at the cursor.

const AXIS_WIDTH = 40;
const formatNumber = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 }).format;

class Plot {
  /** The range is the same in flights side by side, so that they compare by eye. */
  constructor(figure, title, lines, [bottom, top], slots, colours) {
    Object.assign(this, { canvas: figure.querySelector("canvas"), bottom, top, slots });
    const caption = figure.querySelector("figcaption");
    caption.textContent = title;
    this.lines = Object.entries(lines).map(([name, values], index) => {
      const label = caption.appendChild(document.createElement("span"));
      const colour = (label.style.color = colours.series[index % colours.series.length]);
      return { name, values, label, colour };
    });
  }

  slotAt(x) {
    return ((x - AXIS_WIDTH) / (this.canvas.clientWidth - AXIS_WIDTH)) * this.slots;
  }

  draw(time) {
    const context = freshContext(this.canvas);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const xOf = (slot) => AXIS_WIDTH + (slot / this.slots) * (width - AXIS_WIDTH - 1);
    const yOf = (value) => height - 4 - ((value - this.bottom) / (this.top - this.bottom || 1)) * (height - 10);
    Object.assign(context, { font: "10px system-ui, sans-serif", textAlign: "right", lineJoin: "round" });
    for (const value of [this.bottom, this.top]) {
      context.fillStyle = "#e2e4e8";
      context.fillRect(AXIS_WIDTH, yOf(value), width, 1);
      context.fillStyle = "#5b6572";
      context.fillText(formatNumber(value), AXIS_WIDTH - 4, yOf(value) + 3);
    }
    for (const { name, values, label, colour } of this.lines) {
      context.strokeStyle = colour;
      context.beginPath();
      values.forEach((value, slot) => {
        if (value === null) return;
        context[values[slot - 1] === null ? "moveTo" : "lineTo"](xOf(slot), yOf(value));
      });
      context.stroke();
      const now = values[Math.min(Math.floor(time), this.slots)];
      label.textContent = `${name} ${now === null ? "–" : formatNumber(now)}`;
    }
    context.fillStyle = "#1d2733";
    context.fillRect(xOf(Math.min(time, this.slots)), 0, 1, height);
  }
}
