// Signs the guest book of examples/page.html, with every resource owned by a destructor.
//
//   guest_book path/to/page.html

#include <agent_dock.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

struct Error : std::runtime_error {
    Error() : std::runtime_error(ad_last_error_message()), code(ad_last_error_code()) {}
    AdResult code;
};

class Browser {
  public:
    Browser() {
        if (ad_init(AD_ABI_VERSION_MAJOR) != AD_RESULT_OK) throw Error();
        adapter_.reset(ad_adapter_create());
        if (!adapter_) throw Error();
    }

    std::string open(const char *url) { return envelope(ad_open, url); }
    std::string call(const char *command, const char *args = nullptr) { return envelope(ad_call, command, args); }

  private:
    template <typename Function, typename... Args>
    std::string envelope(Function function, Args... args) {
        char *out = nullptr;
        AdResult result = function(adapter_.get(), args..., &out);
        std::unique_ptr<char, decltype(&ad_free_string)> owned(out, ad_free_string);
        if (result != AD_RESULT_OK) throw Error();
        return owned.get();
    }

    std::unique_ptr<AdAdapter, decltype(&ad_adapter_destroy)> adapter_{nullptr, ad_adapter_destroy};
};

int main(int argc, char **argv) try {
    Browser browser;
    browser.open(argc > 1 ? argv[1] : "examples/page.html");
    browser.call("fill", R"({"target": "Your name", "text": "C++"})");
    browser.call("click", R"({"target": {"role": "button", "name": "Sign"}})");
    std::cout << browser.call("snapshot") << '\n';
} catch (const Error &error) {
    std::cerr << "error " << error.code << ": " << error.what() << '\n';
    return 1;
}
