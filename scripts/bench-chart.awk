# Draws bench.csv as SVG: for each workload, the time of every variant on one logarithmic axis.

function x_of(ms) { return LEFT + DECADE * (log(ms) / log(10) - FIRST_POWER) }

function text(x, y, anchor, words) {
  gsub(/&/, "\\&amp;", words)
  gsub(/</, "\\&lt;", words)
  printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, words
}

BEGIN {
  FS = ","
  LEFT = 150; TOP = 40; DECADE = 90; BAR = 16; GAP = 12; FIRST_POWER = -2; LAST_POWER = 4
  colour["tuned"] = "#0072b2"; colour["plain"] = "#e69f00"; colour["flat"] = "#999999"
  bottom = TOP
}

$1 == "variants" {
  if ($2 != work[bars]) bottom += GAP
  bars++
  work[bars] = $2; variant[bars] = $3; time[bars] = 1e3 * $5; top[bars] = bottom
  bottom += BAR
  card = $10
}

END {
  width = x_of(10 ^ LAST_POWER) + 50
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' ", width, bottom + 40
  print "font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>"
  text(LEFT, 22, "start", "Median time in ms, one rank, " card ". Logarithmic; shorter is faster.")
  for (power = FIRST_POWER; power <= LAST_POWER; power++) {
    printf "<path d='M%.1f %dV%d' stroke='#ddd'/>\n", x_of(10 ^ power), TOP, bottom + GAP
    text(x_of(10 ^ power), bottom + 28, "middle", 10 ^ power)
  }
  for (bar = 1; bar <= bars; bar++) {
    baseline = top[bar] + BAR - 5
    end = x_of(time[bar])
    printf "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>\n",
      LEFT, top[bar], end - LEFT, BAR - 2, colour[variant[bar]]
    if (work[bar] != work[bar - 1]) text(10, baseline, "start", work[bar])
    text(LEFT - 6, baseline, "end", variant[bar])
    text(end + 5, baseline, "start", sprintf(time[bar] < 1000 ? "%.3g" : "%.0f", time[bar]))
  }
  print "</svg>"
}
