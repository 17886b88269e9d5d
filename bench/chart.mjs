const [LEFT, UNIT, ROW, TOP] = [220, 200, 20, 34];

/** A bar for each kernel's time over `native`'s, as SVG. */
export function ratioChart(title, rows) {
  const most = Math.max(2, ...rows.map(({ ratio }) => ratio));
  const [width, height] = [Math.ceil(LEFT + UNIT * most + 50), TOP + ROW * rows.length + 26];
  const text = (x, y, anchor, words) =>
    `<text x="${x.toFixed()}" y="${y}" text-anchor="${anchor}">${words.replace(/[<&]/g, (c) => `&#${c.charCodeAt(0)};`)}</text>`;
  const bars = rows.flatMap(({ name, ratio }, at) => {
    const y = TOP + ROW * at;
    return [
      text(LEFT - 8, y + 13, 'end', name),
      `<rect x="${LEFT}" y="${y + 2}" width="${(UNIT * ratio).toFixed()}" height="${ROW - 6}" fill="#6b9bd1"/>`,
      text(LEFT + UNIT * ratio + 5, y + 13, 'start', ratio.toFixed(2)),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="${width}" height="${height}" fill="white"/>`,
    text(8, 18, 'start', title),
    `<path d="M${LEFT + UNIT} ${TOP}V${height - 22}" stroke="#bbb"/>`,
    ...bars,
    text(LEFT + UNIT, height - 8, 'middle', 'as fast as native'),
    '</svg>\n',
  ].join('\n');
}
