#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "forelink/explain.h"
#include "forelink/forecast.h"

// Views of a field's terms: one term's profile, the rising terms, and a map of them all.

namespace forelink {

/// A term that is linked to the one of a profile.
struct Partner {
  std::string name;
  std::string id;
  /// The papers that the two terms share.
  std::size_t papers = 0;
  /// The years in which they were linked, and of their latest paper.
  int first_year = 0;
  int last_year = 0;
};

/// A term as its model's papers show it.
struct Profile {
  TermSummary term;
  /// The partners that share the most papers with it, and those that were linked to it last.
  std::vector<Partner> strongest = {};
  std::vector<Partner> newest = {};
  /// The terms whose vectors in the model are nearest to its own.
  std::vector<SimilarTerm> similar = {};
  Forecast leads = {};
  /// What has been stated of it, the pair with the most statements first.
  std::vector<Stated> statements = {};
};

struct TrendOptions {
  /// The cut-off and the horizon are by default those of the model that was trained last, or else those that
  /// training would choose.
  std::optional<Month> until = {};
  std::optional<Span> horizon = {};
  /// Only terms of these kinds are listed.
  std::vector<std::string> types = {};
  std::size_t top = 20;
  /// A useful ranking leaves out check tags and generic terms.
  Rank rank = Rank::kUseful;
  /// Only the terms of this topic's field are listed.
  std::vector<std::string> within = {};
};

/// A term's share is the fraction of a window's papers that have it.
struct Trend {
  TermSummary term;
  /// Its papers in the last window, which is the horizon that ends at the cut-off.
  std::size_t recent_papers = 0;
  /// Its shares in the window before that, in the last window, and as forecast for the next.
  double earlier_share = 0;
  double share = 0;
  double forecast_share = 0;
};

/// How one method's list of rising terms fared.
struct TrendScore {
  /// "trends" or "recent_growth".
  std::string method;
  /// How many of its terms were among as many that truly gained the most.
  std::size_t hits = 0;
  /// How many of them gained any share, and their mean gain.
  std::size_t gained = 0;
  double mean_gain = 0;
};

/// The forecast from an earlier cut-off, judged by the window after it.
struct TrendRecord {
  Month until = 0;
  /// Each method lists this many terms: 100, or a quarter of the candidates if that is fewer.
  std::size_t listed = 0;
  TrendScore model = {};
  /// The baseline ranks by the share in the last window, less the share in the window before.
  TrendScore baseline = {};
};

struct Trends {
  Month until = 0;
  Span horizon;
  /// The term that is forecast to gain the most comes first.
  std::vector<Trend> rows = {};
  /// The latest window comes first. There are none if the papers cover too little time.
  std::vector<TrendRecord> record = {};
  /// The `TrendScore::method` that made the rows. It is "recent_growth" if the model lost to that in the
  /// record.
  std::string method = "trends";
  std::optional<FieldInfo> field = {};
};

/// A term's place on the map. Terms with similar partners lie close together.
struct MapPoint {
  std::string name;
  std::vector<std::string> kinds = {};
  std::size_t papers = 0;
  /// Both lie between 0 and 1.
  float x = 0;
  float y = 0;
  /// The part of the map that it lies in, from 0.
  std::size_t region = 0;
  /// Whether it is a check tag or a generic term, which would make a poor label for its part of the map.
  bool is_generic = false;
};

/// Says what the shares mean, and how the forecast has fared beside the baseline.
std::vector<std::string> describe_trends(const Trends& trends);

}  // namespace forelink
