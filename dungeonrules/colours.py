"""The colours that a pack may name: a terminal's own, the web's, a few more of everyday speech, and codes."""

import re

_TERMINAL = """
    black blue blue_violet bright_black bright_blue bright_cyan bright_green bright_magenta bright_red bright_white
    bright_yellow cadet_blue cornflower_blue cyan dark_blue dark_cyan dark_goldenrod dark_green dark_khaki
    dark_magenta dark_orange dark_red dark_sea_green dark_turquoise dark_violet green green_yellow hot_pink
    indian_red light_coral light_green light_sea_green light_slate_blue light_slate_gray light_slate_grey
    light_steel_blue magenta medium_orchid medium_purple medium_spring_green medium_turquoise medium_violet_red
    navy_blue orchid purple red rosy_brown sandy_brown steel_blue tan violet white yellow default
    aquamarine1 aquamarine3 blue1 blue3 chartreuse1 chartreuse2 chartreuse3 chartreuse4 cornsilk1 cyan1 cyan2 cyan3
    dark_olive_green1 dark_olive_green2 dark_olive_green3 dark_orange3 dark_sea_green1 dark_sea_green2
    dark_sea_green3 dark_sea_green4 dark_slate_gray1 dark_slate_gray2 dark_slate_gray3 deep_pink1 deep_pink2
    deep_pink3 deep_pink4 deep_sky_blue1 deep_sky_blue2 deep_sky_blue3 deep_sky_blue4 dodger_blue1 dodger_blue2
    dodger_blue3 gold1 gold3 green1 green3 green4 honeydew2 hot_pink2 hot_pink3 indian_red1 khaki1 khaki3
    light_cyan1 light_cyan3 light_goldenrod1 light_goldenrod2 light_goldenrod3 light_pink1 light_pink3 light_pink4
    light_salmon1 light_salmon3 light_sky_blue1 light_sky_blue3 light_steel_blue1 light_steel_blue3 light_yellow3
    magenta1 magenta2 magenta3 medium_orchid1 medium_orchid3 medium_purple1 medium_purple2 medium_purple3
    medium_purple4 misty_rose1 misty_rose3 navajo_white1 navajo_white3 orange1 orange3 orange4 orange_red1 orchid1
    orchid2 pale_green1 pale_green3 pale_turquoise1 pale_turquoise4 pale_violet_red1 pink1 pink3 plum1 plum2 plum3
    plum4 purple3 purple4 red1 red3 royal_blue1 salmon1 sea_green1 sea_green2 sea_green3 sky_blue1 sky_blue2
    sky_blue3 slate_blue1 slate_blue3 spring_green1 spring_green2 spring_green3 spring_green4 steel_blue1
    steel_blue3 thistle1 thistle3 turquoise2 turquoise4 wheat1 wheat4 yellow1 yellow2 yellow3 yellow4
"""
# Those of CSS that a terminal lacks, and a few more. CSS's own brown is a red.
_OTHERS = """
    aliceblue#f0f8ff amber#ffbf00 antiquewhite#faebd7 aqua#00ffff aquamarine#7fffd4 azure#f0ffff beige#f5f5dc
    bisque#ffe4c4 blanchedalmond#ffebcd bronze#cd7f32 brown#a0642d burlywood#deb887 chartreuse#7fff00
    chocolate#d2691e copper#b87333 coral#ff7f50 cornsilk#fff8dc cream#fffdd0 crimson#dc143c darkbrown#6e4119
    darkolivegreen#556b2f darkorchid#9932cc darksalmon#e9967a darkslateblue#483d8b darkslategray#2f4f4f
    darkslategrey#2f4f4f deeppink#ff1493 deepskyblue#00bfff dimgray#696969 dimgrey#696969 dodgerblue#1e90ff
    emerald#50c878 firebrick#b22222 floralwhite#fffaf0 forestgreen#228b22 fuchsia#ff00ff gainsboro#dcdcdc
    ghostwhite#f8f8ff gold#ffd700 goldenrod#daa520 honeydew#f0fff0 indigo#4b0082 ivory#fffff0 khaki#f0e68c
    lavender#e6e6fa lavenderblush#fff0f5 lawngreen#7cfc00 lemonchiffon#fffacd lightblue#add8e6 lightbrown#c8965a
    lightcyan#e0ffff lightgoldenrodyellow#fafad2 lightgray#d3d3d3 lightgrey#d3d3d3 lightorange#ffb45a
    lightpink#ffb6c1 lightsalmon#ffa07a lightskyblue#87cefa lightyellow#ffffe0 lilac#c8a2c8 lime#00ff00
    limegreen#32cd32 linen#faf0e6 maroon#800000 mediumaquamarine#66cdaa mediumblue#0000cd mediumseagreen#3cb371
    mediumslateblue#7b68ee midnightblue#191970 mintcream#f5fffa mistyrose#ffe4e1 moccasin#ffe4b5 navajowhite#ffdead
    navy#000080 oldlace#fdf5e6 olive#808000 olivedrab#6b8e23 orange#ffa500 orangered#ff4500 palegoldenrod#eee8aa
    palegreen#98fb98 paleturquoise#afeeee palevioletred#db7093 papayawhip#ffefd5 peachpuff#ffdab9 peru#cd853f
    pink#ffc0cb plum#dda0dd powderblue#b0e0e6 royalblue#4169e1 rust#b7410e saddlebrown#8b4513 salmon#fa8072
    scarlet#ff2400 seagreen#2e8b57 seashell#fff5ee sienna#a0522d silver#c0c0c0 skyblue#87ceeb slateblue#6a5acd
    slategray#708090 slategrey#708090 snow#fffafa springgreen#00ff7f teal#008080 thistle#d8bfd8 tomato#ff6347
    turquoise#40e0d0 wheat#f5deb3 whitesmoke#f5f5f5 yellowgreen#9acd32
"""
_GREYS = "0 3 7 11 15 19 23 27 30 35 37 39 42 46 50 53 54 58 62 63 66 69 70 74 78 82 84 85 89 93 100"
_SYNONYMS = {
    "none": "default",
    "grey": "grey58",
    "gray": "grey58",
    "darkgrey": "grey39",
    "darkgray": "grey39",
    "lightred": "bright_red",
    "lightmagenta": "bright_magenta",
    "lightpurple": "medium_purple1",
    "darkpurple": "purple4",
    "darkyellow": "gold3",
    "darkpink": "deep_pink3",
}
NAMED: dict[str, str] = {
    **{name.replace("_", ""): name for name in _TERMINAL.split()},
    **{f"{word}{shade}": f"grey{shade}" for word in ("grey", "gray") for shade in _GREYS.split()},
    **dict(re.findall(r"(\w+)(#\w+)", _OTHERS)),
    **_SYNONYMS,
}
_BYTE = r"(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
_CODE = rf"#[0-9a-f]{{6}}|color\({_BYTE}\)|rgb\({_BYTE},{_BYTE},{_BYTE}\)"


def terminal_colour(written: str) -> str | None:
    """Return a colour as the console knows it, or None. Capitals, spaces, `-` and `_` make no difference."""
    word = re.sub(r"[\s_-]", "", written.lower())
    if word in NAMED:
        return NAMED[word]
    if re.fullmatch("#[0-9a-f]{3}", word):
        return "#" + "".join(digit * 2 for digit in word[1:])
    return word if re.fullmatch(_CODE, word) else None
