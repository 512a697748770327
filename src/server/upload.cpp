#include "server/upload.h"

#include <algorithm>

#include "base/text.h"

namespace forelink::server {

Upload::Upload(std::string name, const httplib::ContentReader& read) try : name_(std::move(name)) {
  std::ranges::replace_if(name_, [](char c) { return c == '/' || c == '\\'; }, '_');
  name_ = name_.size() > 200 || name_.starts_with('.') ? "upload" : printable(name_);
  const bool whole = read([&](const char* bytes, std::size_t size) {
    file_.append({bytes, size});
    return true;
  });
  if (!whole) throw Refusal(400, "the upload was cut short. Send it again.");
} catch (const Refusal&) {
  throw;
} catch (const Error& error) {
  throw Refusal(507, error.what());
}

void with_names_of(Uploads uploads, Context context, const std::function<void(const Context&)>& work) {
  // One path may be the beginning of another.
  std::ranges::sort(uploads, std::greater(), [](const auto& upload) { return upload->path().size(); });
  const auto plain = [&](std::string_view message) {
    std::string text(message);
    for (const auto& upload : uploads) text = replace_all(text, upload->path(), upload->name());
    return text;
  };
  for (auto* report : {&context.on_note, &context.on_warning})
    *report = [&plain, pass_on = *report](std::string_view text) { pass_on(plain(text)); };
  try {
    work(context);
  } catch (const Error& error) {
    throw Error(plain(error.message().text(as_parameter)));
  }
}

}  // namespace forelink::server
