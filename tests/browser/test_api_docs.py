def test_the_api_docs_work_under_the_security_policy_with_no_other_origin(page, serve):
    url, requested = serve(LOCAL_MODELS="off", EMBEDDING_MODEL="unused"), []
    page.on("request", lambda request: requested.append(request.url))
    page.set_default_timeout(90_000)
    page.goto(f"{url}/api/docs")
    page.get_by_text("Vote on an answer").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response(f"{url}/api/feedback") as reply:
        page.get_by_role("button", name="Execute").click()
    assert reply.value.json()["code"] == "unknown-turn"
    assert [address for address in requested if not address.startswith((url, "data:"))] == []
