#include "report/html.h"

#include <fmt/format.h>

#include "base/text.h"

namespace forelink {
namespace {

constexpr auto kStyle = R"css(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #566272; --line: #d9dee5; --paper: #fff; --link: #0b5cad; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --soft: #a3aebc; --line: #38414d; --paper: #14181e; --link: #7db8f5; } }
body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 64rem; margin: auto; padding: 1rem 1.25rem 3rem; }
h2 { margin-top: 2.2rem; font-size: 1.2rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .8rem; border-bottom: 1px solid var(--line); text-align: right; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }
.prose th, .prose td { text-align: left; vertical-align: top; }
.prose td:last-child { min-width: 15rem; font-size: .9rem; }
a { color: var(--link); }
summary { padding: .4rem 0; font-weight: 600; cursor: pointer; }
details { border-bottom: 1px solid var(--line); overflow-wrap: anywhere; }
figure { margin: 1.2rem 0; }
figcaption { color: var(--soft); font-size: .92rem; }
.drawings { display: flex; flex-wrap: wrap; gap: 1rem; }
.chart { flex: 1 1 18rem; max-width: 36rem; }
.prisma { max-width: 100%; height: auto; }
.chart text { fill: var(--soft); font-size: 13px; }
.chart .title { fill: var(--ink); font-size: 15px; font-weight: 600; }
.chart .grid { stroke: var(--line); }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0 0 .5rem; padding: 0; list-style: none; font-size: .88rem; }
)css";

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(valid_text(text))) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return safe;
}

std::string html_link(std::string_view url, std::string_view text) {
  return url.empty() ? escaped(text)
                     : fmt::format(R"(<a href="{}" rel="noreferrer">{}</a>)", escaped(url), escaped(text));
}

std::string decimals(std::optional<double> value) {
  return value ? fmt::format("{:.3f}", *value) : "";
}

Page::Page(std::string_view title)
    : html_(fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head><body><main><h1>{0}</h1>
)",
                        escaped(title), kStyle)) {}

void Page::table(const TextTable& rows) {
  html_ += R"(<div class="scroll"><table>)";
  for (const auto& row : rows) {
    html_ += "<tr>";
    for (const auto& cell : row)
      html_ += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escaped(cell));
    html_ += "</tr>\n";
  }
  html_ += "</table></div>\n";
}

void Page::figure(const std::vector<std::string>& drawings, std::string_view caption) {
  html_ += fmt::format("<figure><div class=\"drawings\">{}</div><figcaption>{}</figcaption></figure>\n",
                       join(drawings, "\n"), escaped(caption));
}

}  // namespace forelink
