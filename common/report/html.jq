# HTML as data. A node is an element, a list of nodes, null or text, and text is always escaped.

def el($tag; $attributes; children): {tag: $tag, attributes: $attributes, children: [children]};
def el($tag; children): el($tag; {}; children);
def styled($tag; $class; children): el($tag; {class: $class}; children);

def markup:
    if type == "object" then
        "<\(.tag)", (.attributes | to_entries[] | @html " \(.key)=\"\(.value)\""), ">", (.children[] | markup),
        (.tag | select(IN("meta", "img") | not) | "</\(.)>"),
        (.tag | select(IN("head", "section", "p", "tr", "li", "figure")) | "\n")
    elif type == "array" then .[] | markup
    elif type == "null" then empty
    else @html end;

def p(children): el("p"; children);
def code(children): el("code"; children);
def td(children): el("td"; children);
def figure_td(children): styled("td"; "number"; children);

# A heading that starts with ">" is of a column of numbers.
def table(headings; rows):
    el("table";
        el("thead"; el("tr"; headings | if startswith(">") then styled("th"; "number"; .[1:]) else el("th"; .) end)),
        el("tbody"; rows));

def section($title; children): el("section"; el("h2"; $title), children);

# What a figure proves, and what weakens it.
def bounds(children): styled("p"; "bounds"; children);
def caveat(children): styled("p"; "caveat"; children);
