// A world's clients, and what each has yet to be sent or to acknowledge.
#pragma once

#include <deque>
#include <map>

#include "runtime/replication/view.h"

namespace sw {

class Server : public Witness {
 public:
  struct Client {
    // An update that may yet be acknowledged.
    struct Sent {
      uint64_t number = 0;
      uint64_t log_end = 0;
      Ticks clock = 0;
    };

    View view;
    uint64_t id;
    Interest interest;
    uint64_t next_news;
    uint64_t updates = 0;
    uint64_t settings_since = 1;
    Sent baseline;  // Number 0 if the client is to be sent everything.
    std::deque<Sent> sent;

    std::string news;                                    // Sent, and not acknowledged.
    std::deque<std::pair<uint64_t, size_t>> news_sizes;  // With the update that each part was first in.
    uint64_t lost = 0;
    std::map<std::pair<Handle, uint64_t>, Sight> shown_before;  // How an entity was shown before this piece of news.
    uint64_t age_at_update = 0;                                 // Entities from this age on are new to it.

    uint64_t last_reply = 0;
    uint64_t last_request = 0;
    std::deque<packet::Request> requests;
  };

  // `host` is what the world's own queue of notices is to keep.
  Server(Machine& machine, const Interest& host, View::MayComeBack may_come_back);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() override { state_.set_witness(nullptr); }

  uint64_t add_client(uint32_t notices);
  void remove_client(uint64_t id);
  Client* find_client(uint64_t id);

  // With `none`, for all that have not been named.
  void show(Client& client, Value entity, Sight sight);
  void share(Audience audience);
  void note_interest(Client* client);  // That of the host, or of this client, has changed.

  void write_update(Client& client, std::string& bytes);
  Status read_reply(Client& client, std::string_view bytes);

  // Answers the client's oldest request. `carry_out` runs an operation, or does not.
  Status answer(Client& client, const std::function<Status(const packet::Request&)>& carry_out);

  // The state has been replaced. With `old`, so have the rules.
  void start_over(const Rules* old = nullptr);
  void forget_names();  // Every entity has a new handle.

 private:
  // A notice that some client may want, or an answer.
  struct News {
    Value entity;
    NoticeKind kind;
    Sight needs;
    Id id;
    uint32_t end;  // Of its bytes.
    uint64_t asker;
    uint64_t request;
  };

  void flushing(std::span<const Undo> journal) override;
  [[nodiscard]] bool rewires(const Undo& change) const;
  void take_notices();
  void add_news(Value entity, NoticeKind kind, Id id, Sight needs);
  static Sight sight_then(const Client& client, Value entity, uint64_t news);
  void gather_news(Client& client);
  void forget_what_all_have();
  static void restart(Client& client);

  Machine& machine_;
  State& state_;
  const Interest& host_;
  View::MayComeBack may_come_back_;
  Interest wanted_;  // By any client.
  Sharing sharing_;
  ChangeLog log_;
  std::map<uint64_t, Client> clients_;
  uint64_t last_client_ = 0;
  std::vector<News> news_;
  std::string news_bytes_;
  uint64_t first_news_ = 0;
  uint64_t asker_ = 0;  // Whose request is being carried out.
  uint64_t request_ = 0;
  bool has_flushed_ = false;
};

}  // namespace sw
