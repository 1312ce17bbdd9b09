function say(line, what) { print FILENAME ":" line ": " what }
$1 == "open" { opened[$2] = NR }
$1 == "close" { closed[$2] = 1 }
END { for (name in opened) if (!closed[name]) say(opened[name], "unclosed") }
