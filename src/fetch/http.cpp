#include "fetch/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <thread>

#include "base/environment.h"
#include "base/progress.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr double kFirstWaitSeconds = 0.5;
constexpr double kLongestWaitSeconds = 120;

struct Transfer {
  const Context* context;
  const Http::Receiver* receive;
  /// libcurl is C, so an exception must not pass through it.
  std::exception_ptr failure;

  bool guarded(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  }
};

std::size_t on_bytes(char* bytes, std::size_t /*one*/, std::size_t size, void* data) {
  auto& transfer = *static_cast<Transfer*>(data);
  return transfer.guarded([&] { (*transfer.receive)({bytes, size}); }) ? size : 0;
}

int on_progress(void* data, curl_off_t total, curl_off_t done, curl_off_t /*unused*/, curl_off_t /*unused*/) {
  constexpr curl_off_t kWorthABar = 5'000'000;
  auto& transfer = *static_cast<Transfer*>(data);
  const Context& context = *transfer.context;
  const bool goes_on = transfer.guarded([&] {
    throw_if_cancelled(context);
    if (total > kWorthABar && context.on_progress)
      context.on_progress("Downloading", static_cast<double>(done) / static_cast<double>(total));
  });
  return goes_on ? 0 : 1;
}

/// Returns the file of trusted certificates, or nothing to leave libcurl its own. libcurl does not read these
/// variables, and in a wheel its own path is that of the machine that built it.
std::string certificate_file(CURL* curl) {
  std::string named = setting("", "CURL_CA_BUNDLE", setting("", "SSL_CERT_FILE"));
  const char* own = nullptr;
  curl_easy_getinfo(curl, CURLINFO_CAINFO, &own);
  std::error_code ignored;
  if (!named.empty() || own == nullptr || std::filesystem::exists(own, ignored)) return named;
  for (const char* usual : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                            "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::filesystem::exists(usual, ignored)) return usual;
  }
  return "";
}

std::chrono::steady_clock::duration seconds(double count) {
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(
      std::chrono::duration<double>(count));
}

}  // namespace

Http::Http(const Context& context, std::string base, double seconds_between, int retries, std::string secret)
    : context_(&context),
      base_(std::move(base)),
      between_(seconds(seconds_between)),
      retries_(retries),
      secret_(std::move(secret)),
      curl_(curl_easy_init(), &curl_easy_cleanup) {
  if (!curl_) throw std::bad_alloc();
  if (!base_.starts_with("https://") && !base_.starts_with("http://"))
    throw UsageError(fmt::format("the base address '{}' must begin with https:// or http://.", base_));
  if (!base_.ends_with('/')) base_ += '/';
}

void Http::wait_until(Clock::time_point moment) const {
  while (Clock::now() < moment) {
    throw_if_cancelled(*context_);
    std::this_thread::sleep_until(std::min(moment, Clock::now() + seconds(0.1)));
  }
}

long Http::request(std::string_view page, const Form& form, const Receiver& receive) {
  std::vector<std::string> fields;
  for (const auto& [name, value] : form) fields.push_back(join({name, url_encoded(value)}, "="));
  const std::string body = join(fields, "&");
  const std::string url = base_ + std::string(page);
  Transfer transfer{context_, &receive, nullptr};
  CURL* curl = curl_.get();
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  // A form may hold the secret, so it follows no redirection.
  form.empty() ? curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L)
               : curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  const std::string certificates = certificate_file(curl);
  if (!certificates.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, certificates.c_str());
    curl_easy_setopt(curl, CURLOPT_PROXY_CAINFO, certificates.c_str());
  }
  if (const std::string folder = setting("", "SSL_CERT_DIR"); !folder.empty())
    curl_easy_setopt(curl, CURLOPT_CAPATH, folder.c_str());
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 5L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "forelink");
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 20L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 90L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &on_bytes);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &on_progress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

  wait_until(next_request_);
  const auto started = Clock::now();
  const CURLcode code = curl_easy_perform(curl);
  // The server has seen the request by its first byte at the latest, however long connecting took.
  double first_byte = 0;
  curl_easy_getinfo(curl, CURLINFO_STARTTRANSFER_TIME, &first_byte);
  next_request_ = started + seconds(first_byte) + between_;
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
    throw Error(fmt::format(
        "the certificate of {} cannot be verified{} ({}). Behind a proxy that inspects traffic, set "
        "SSL_CERT_FILE to the file of your institution's certificates.",
        base_, certificates.empty() ? "" : " with " + certificates, curl_easy_strerror(code)));
  }
  if (code != CURLE_OK) throw TransientFailure(curl_easy_strerror(code));
  long status = 0;
  curl_off_t wait = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
  if (status == 408 || status == 429 || status >= 500)
    throw TransientFailure(fmt::format("status {}{}", status, status == 429 ? ", too many requests" : ""),
                           static_cast<double>(wait));
  return status;
}

void Http::with_retries(const std::function<void()>& attempt) const {
  double wait = kFirstWaitSeconds;
  for (int tries = 1;; ++tries, wait *= 2) {
    try {
      attempt();
      return;
    } catch (const TransientFailure& failure) {
      if (tries > retries_) {
        throw Error(fmt::format(
            "no usable reply from {} after {} ({}). Check the connection and the query, and repeat the "
            "command: it keeps what it has fetched.",
            base_, counted(static_cast<std::size_t>(tries), "attempt"), failure.what()));
      }
      wait = std::min(std::max(wait, failure.seconds_to_wait), kLongestWaitSeconds);
      context_->note(fmt::format("No usable reply ({}); trying again in {:g} s.", failure.what(), wait));
      wait_until(Clock::now() + seconds(wait));
    }
  }
}

std::string Http::quoted(std::string_view text) const {
  constexpr std::size_t kLongest = 300;
  std::string line = squeeze_spaces(printable(text));
  for (const auto& secret : {secret_, url_encoded(secret_)}) line = replace_all(line, secret, "***");
  return line.size() <= kLongest ? line : line.substr(0, line.rfind(' ', kLongest) + 1) + "...";
}

}  // namespace forelink
