#include "fetch/pubmed.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>

#include "base/environment.h"
#include "base/progress.h"
#include "base/text.h"
#include "read/limits.h"

namespace forelink {
namespace {

constexpr std::size_t kMostListed = 9'999;
constexpr std::size_t kLargestReply = 256 * kMebibyte;
constexpr int kFirstYear = 1700;
constexpr Pmid kLastId = 99'999'999;

int first_day_of(Month month) {
  const auto day = std::chrono::year(year_of(month)) / ((month % kMonthsPerYear) + 1) / 1;
  return static_cast<int>(std::chrono::sys_days(day).time_since_epoch().count());
}

Http::Form date_limits(const std::string& type, int first_day, int last_day) {
  const auto text = [](int day) { return replace_all(format_day(day), "-", "/"); };
  return {{"datetype", type}, {"mindate", text(first_day)}, {"maxdate", text(last_day)}};
}

int day_after_all_papers() {
  return first_day_of(month_of(current_year() + 3, 1));
}

}  // namespace

int current_day() {
  return static_cast<int>(
      std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()).time_since_epoch().count());
}

Pubmed::Pubmed(const Context& context, const PubmedOptions& options)
    : context_(&context),
      key_(setting(options.api_key, "NCBI_API_KEY")),
      email_(setting(options.email, "NCBI_EMAIL")),
      http_(
          context,
          setting(options.base_url, "FORELINK_EUTILS_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/"),
          key_.empty() ? 0.34 : 0.102, options.retries, key_) {}

void Pubmed::call(std::string_view utility, Http::Form form, const std::function<void(std::string&)>& read) {
  form.insert(form.end(), {{"db", "pubmed"}, {"retmode", "xml"}, {"tool", "forelink"}});
  if (!email_.empty()) form.emplace_back("email", email_);
  if (!key_.empty()) form.emplace_back("api_key", key_);
  ++requests_;
  http_.with_retries([&] {
    std::string body;
    const long status = http_.request(utility, form, [&](std::string_view piece) {
      if (body.append(piece).size() > kLargestReply)
        throw Error(fmt::format("a reply from {} is over the limit of {} MiB. Check the base address.",
                                base(), kLargestReply / kMebibyte));
    });
    // EFetch answers so now and then for a valid request.
    if (status == 400 && utility == "efetch.fcgi" && body.find("API key") == std::string::npos)
      throw TransientFailure("status 400");
    if (status != 200) {
      throw Error(fmt::format(
          "{} refused the request with status {} ({}). Check the query, the base address and NCBI_API_KEY.",
          base(), status, http_.quoted(body)));
    }
    try {
      read(body);
    } catch (const Error& problem) {
      throw TransientFailure(http_.quoted(problem.what()));
    }
  });
}

SearchReply Pubmed::ask(const std::string& query, Http::Form limits, std::size_t start, std::size_t most) {
  limits.insert(limits.end(),
                {{"term", query}, {"retstart", std::to_string(start)}, {"retmax", std::to_string(most)}});
  SearchReply reply;
  call("esearch.fcgi", std::move(limits), [&](const std::string& body) { reply = read_search_reply(body); });
  for (auto& phrase : reply.not_found) phrase = http_.quoted(phrase);
  return reply;
}

SearchReply Pubmed::count(const std::string& query, std::optional<Month> until) {
  return ask(query,
             until ? date_limits("pdat", first_day_of(month_of(kFirstYear, 1)), first_day_of(*until + 1) - 1)
                   : Http::Form(),
             0, 0);
}

/// Lists all the ids, unless there are more than one search can list.
SearchReply Pubmed::list(const std::string& query, const Http::Form& limits) {
  SearchReply reply = ask(query, limits, 0, kMostListed);
  while (reply.count <= kMostListed && reply.ids.size() < reply.count) {
    const auto more = ask(query, limits, reply.ids.size(), kMostListed - reply.ids.size()).ids;
    if (more.empty()) break;
    reply.ids.insert(reply.ids.end(), more.begin(), more.end());
  }
  return reply;
}

bool Pubmed::list_part(const std::string& query, Part part,
                       const std::function<void(const SearchReply&)>& take) {
  const bool has_all_ids = part.last_id - part.first_id + 1 == kLastId;
  const SearchReply reply =
      list(has_all_ids ? query : fmt::format("({}) AND {}:{}[uid]", query, part.first_id, part.last_id),
           date_limits(part.date_type, part.first_day, part.last_day));
  const bool by_date = part.first_day < part.last_day;
  if (reply.count <= kMostListed || (!by_date && part.last_id - part.first_id < kMostListed)) {
    take(reply);
    return reply.count <= kMostListed;
  }
  Part earlier = part;
  if (by_date) {
    earlier.last_day = part.first_day + ((part.last_day - part.first_day) / 2);
    part.first_day = earlier.last_day + 1;
  } else {
    earlier.last_id = (part.first_id + part.last_id) / 2;
    part.first_id = earlier.last_id + 1;
  }
  return list_part(query, earlier, take) && list_part(query, part, take);
}

SearchReply Pubmed::search(const std::string& query) {
  // A record has several dates of publication, but entered PubMed once.
  return list_all(query, list(query, {}),
                  {"edat", first_day_of(month_of(kFirstYear, 1)), day_after_all_papers(), 1, kLastId});
}

SearchReply Pubmed::search_revised(const std::string& query, int first_day) {
  const Part whole{"mdat", first_day, day_after_all_papers(), 1, kLastId};
  return list_all(query, list(query, date_limits(whole.date_type, whole.first_day, whole.last_day)), whole);
}

SearchReply Pubmed::list_all(const std::string& query, SearchReply all, Part whole) {
  if (all.count > kMostListed) {
    Progress progress(*context_, "Listing the papers", all.count);
    list_part(query, whole, [&](const SearchReply& part) {
      all.ids.insert(all.ids.end(), part.ids.begin(), part.ids.end());
      progress.advance(part.ids.size());
    });
  }
  std::ranges::sort(all.ids);
  all.ids.erase(std::ranges::unique(all.ids).begin(), all.ids.end());
  return all;
}

std::pair<std::string, std::vector<Pmid>> Pubmed::records(std::span<const Pmid> ids) {
  std::pair<std::string, std::vector<Pmid>> reply;
  call("efetch.fcgi", {{"id", fmt::format("{}", fmt::join(ids, ","))}}, [&](std::string& body) {
    reply.second = read_fetch_reply(body);
    reply.first = std::move(body);
  });
  return reply;
}

}  // namespace forelink
