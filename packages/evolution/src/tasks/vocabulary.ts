// The words by which a request is classified. A hyphen joins the words of a phrase.

const list = (words: string): string[] =>
  words
    .trim()
    .split(/\s+/)
    .map((word) => word.replaceAll("-", " "));

export const INTENTS = {
  fix: list(
    `fix repair debug mend resolve troubleshoot correct 修复 修正 修好 修一下 解决 调试 排查 纠正 修復 直し 解決 デバッグ`,
  ),
  create: list(`create add write generate implement make draft scaffold compose
    创建 新建 添加 新增 增加 编写 生成 实现 起草 写 創建 作成 追加 実装 作っ 書い`),
  change:
    list(`change update edit modify rename refactor replace move convert upgrade translate format configure
    修改 更新 编辑 重命名 重构 替换 移动 转换 升级 翻译 配置 调整 改 変更 編集 翻訳 リファクタ`),
  remove: list(
    `remove delete drop uninstall erase clean-up cancel 删除 删掉 移除 卸载 清理 清除 取消 刪除 削除 消して`,
  ),
  run: list(`run execute start restart stop deploy install launch send publish buy book
    运行 执行 启动 重启 停止 部署 安装 发送 发布 购买 预订 跑 執行 実行 起動 送信 デプロイ インストール`),
  review:
    list(`review check verify analyze analyse audit compare inspect validate examine explore investigate look-at look-over
    审查 检查 验证 分析 审核 比较 对比 评估 研究 调研 梳理 了解 看看 看一下 看下 檢查 解析 調査 調べ 確認 レビュー 見て`),
  explain: list(`explain why describe summarize summarise how-do how-does how-can how-to
    解释 为什么 为何 说明 总结 概括 如何 介绍 怎么做 解釋 説明 要約 なぜ`),
  "look-up":
    list(`find search look-up show list read get fetch tell-me what where when which who how-much how-many
    查找 搜索 查询 查看 显示 列出 读取 获取 告诉我 什么 哪 多少 怎么样 找 查 搜尋 検索 表示 教え いくら`),
};

export const DOMAINS = {
  code: list(`code function class method module variable bug compile compiler typescript javascript python
    refactor exception type-error lint project codebase repository repo
    项目 工程 源码 仓库 專案 項目 代碼 程式 プロジェクト コード リポジトリ 関数 バグ 代码 函数 模块 变量 编译 程序 重构 报错 异常`),
  tests: list(`test coverage assertion vitest jest pytest flaky 测试 单测 覆盖率 断言 測試 テスト`),
  git: list(`git commit branch merge rebase pull-request diff 提交 分支 合并 变基 コミット ブランチ マージ`),
  files: list(
    `file folder directory path archive backup 文件 文件夹 目录 路径 压缩 备份 檔案 ファイル フォルダ ディレクトリ`,
  ),
  data: list(`data database sql query table csv json spreadsheet chart statistic
    数据 数据库 表格 图表 统计 报表 資料庫 データ`),
  web: list(
    `web website url http api browser download html css endpoint 网页 网站 链接 接口 浏览器 下载 網站 サイト ブラウザ ダウンロード`,
  ),
  system:
    list(`server process log disk memory cpu docker service deploy deployment shell port package dependency
    服务器 进程 日志 磁盘 内存 容器 服务 部署 端口 依赖 伺服器 サーバ メモリ ディスク`),
  security: list(`security password permission vulnerability certificate encrypt credential ssh
    安全 密码 权限 漏洞 证书 加密 密钥 密碼 パスワード セキュリティ 脆弱性`),
  writing: list(`document documentation docs readme article essay translate changelog blog report
    文档 文章 翻译 博客 报告 摘要 ドキュメント 記事`),
  messages: list(
    `email mail message slack inbox notification 邮件 消息 通知 短信 收件箱 郵件 メール メッセージ`,
  ),
  planning: list(`calendar meeting schedule remind reminder deadline todo weather trip flight
    日历 会议 日程 提醒 待办 计划 天气 行程 航班 會議 会議 予定 天気 カレンダー`),
  commerce: list(`price cost how-much sell buy order stock invoice payment refund shop
    价格 价钱 多少钱 库存 订单 购买 发票 付款 退款 卖 價格 価格 値段 在庫 注文 いくら`),
};

/** Words that suggest a domain in a tool's name, and are too general to do so in a request. */
export const TOOL_DOMAINS = {
  code: list("codebase lsp patch"),
  files: list("read write edit ls glob grep cat fs"),
  web: list("fetch browse curl crawl"),
  system: list("bash exec terminal powershell command"),
};

/** These intents change nothing, and people use their words for one another. */
export const READING_INTENTS = ["review", "explain", "look-up"];

/** Too common to say what a request is about. */
export const STOP_WORDS = new Set(
  list(`a about again all also am an and any are as at be been but by can could did do does for from had has have
    hello here hi how i if in into is it its just let me much my no not now of on one or our out please should so
    some than thank thanks that the their them then there these they this to too up us was we were will with would
    you your
    一下 一个 这个 那个 这些 那些 我们 你们 他们 可以 能否 请问 帮我 帮忙 麻烦 谢谢 你好 现在 然后 还有 是否 我的 你的
    この その あの して ください です ます について`),
);
